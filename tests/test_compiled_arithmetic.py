"""Compiled arithmetic gives what plain Python gives, or raises."""

import math

import numpy as np
import pytest

import rlnotes as rl

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
COUNTS = np.array([0, 2])
WHOLE, FLOATS = [-3, 0, 1, 7], [-2.5, 0.0, 0.5, 1000.0, math.inf, math.nan]


def both(expression):
    plain = eval(f"lambda x, y: {expression}")
    return plain, rl.compiled(plain)


def outcome(function, *operands):
    try:
        return function(*operands)
    except (ArithmeticError, ValueError) as error:
        return type(error)


@pytest.mark.parametrize(
    ("expression", "xs", "ys"),
    [
        ("x / y", WHOLE, WHOLE),
        ("x / y", FLOATS, FLOATS),
        ("x // y + x % y", WHOLE, WHOLE),
        ("divmod(x, y)[0]", WHOLE, WHOLE),
        ("x / y if y else 0.0", WHOLE, WHOLE),
        ("math.log(x) + math.sqrt(y)", FLOATS, FLOATS),
        ("math.exp(x) + math.sin(y)", FLOATS, FLOATS),
        ("int(x) + math.floor(y) + round(y)", FLOATS, FLOATS),
        ("x**y + (x << y)", WHOLE, [0, 1, 18]),
        ("x**2 + x**y", [0.5, -3.0, math.inf], [-2.0, 4.0]),
        ("any([n > x for n in COUNTS]) + 2 * all(COUNTS > y)", WHOLE, WHOLE),
        ("float(x > y) + float(COUNTS[0] > y)", WHOLE, WHOLE),
        ("np.array([a * b + i for i, (a, b) in enumerate(zip(COUNTS, (x, y)))]).sum()", [1], [3]),
        # NumPy's own numbers divide by zero, as the bonus of an untried arm does.
        ("np.sqrt(np.log(x) / y)", [1, 5], WHOLE),
        ("np.divide(x, y)", WHOLE, WHOLE),
        ("x / COUNTS[y] + x // max(COUNTS[y], 0)", WHOLE, [0, 1]),
        ("sum([x / n for n in COUNTS]) + COUNTS.sum() / y", [1], [0, 1]),
        # These are Python's again.
        ("x / int(COUNTS[y])", WHOLE, [0, 1]),
        ("x / COUNTS[:y].shape[0] + x / len(COUNTS[y:])", [1], [0, 1, 2]),
        ("x / (0, 2)[COUNTS[y] // 2]", [1], [0, 1]),
    ],
)
def test_the_result_or_the_error_is_pythons(expression, xs, ys):
    plain, compiled = both(expression)
    for x in xs:
        for y in ys:
            assert outcome(compiled, x, y) == pytest.approx(outcome(plain, x, y), nan_ok=True), (x, y)


@pytest.mark.parametrize(
    ("expression", "fits", "too_large"),
    [
        ("x + y", (2**63 - 2, 1), (2**63 - 1, 1)),
        ("x - y", (-(2**63) + 1, 1), (-(2**63), 1)),
        ("x * y % 1009", (2**31, 2**31), (2**32, 2**31)),
        ("x**y", (3, 33), (3, 34)),
        ("x << y", (3, 61), (3, 62)),
        ("int(x * y)", (1e9, 1e9), (1e10, 1e10)),
        ("x % y", (np.uint64(2**62), 7), (np.uint64(2**63), 7)),
    ],
)
def test_a_whole_number_never_wraps_round(expression, fits, too_large):
    plain, compiled = both(expression)
    assert compiled(*fits) == plain(*fits)
    with pytest.raises(OverflowError, match="in compiled code"):
        compiled(*too_large)


def test_unsigned_numbers_wrap_as_numpys_do():
    plain, compiled = both("(np.uint64(x) * np.uint64(y)) >> np.uint64(3)")
    assert compiled(2**62 + 9, 2**40 + 1) == plain(2**62 + 9, 2**40 + 1)


def test_a_negative_power_of_a_whole_number_is_never_quietly_zero():
    power = both("x**y")[1]
    assert (power(2, 3), power(2.0, -1)) == (8, 0.5)
    with pytest.raises(ValueError, match=r"2\.0"):
        power(2, -1)


def test_a_power_of_a_float_may_be_infinite_but_must_be_real():
    power = both("x**y")[1]
    assert power(1e200, 2.0) == math.inf
    for operands in (-8.0, 0.5), (0.0, -1.0):
        with pytest.raises(ValueError, match="no real value"):
            power(*operands)


def test_inverting_a_truth_value_never_hides_the_bug_that_it_is_in_python():
    assert both("~(COUNTS[x] > y)")[1](1, 0) is False
    with pytest.raises(TypeError, match="write `not`"):
        both("~(x > y)")[1](1, 0)


def test_updates_in_place_and_helpers_are_checked_and_an_error_can_be_caught():
    def mean(total, count):
        total /= count
        return total

    @rl.compiled
    def guarded(total, count):
        try:
            return mean(total, count)
        except Exception:
            return -1.0

    assert (guarded(3.0, 2), guarded(3.0, 0)) == (1.5, -1.0)
