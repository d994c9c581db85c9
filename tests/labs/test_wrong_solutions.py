"""No wrong solution passes, a known mistake is named however it is spelt, and no other is named."""

from itertools import combinations

import pytest
from grading import grade
from wrong_solutions import WRONG

from rlnotes.labs import TASKS


@pytest.mark.parametrize("name", TASKS)
def test_each_slip_fails_and_only_a_known_one_is_named(name):
    code, slips = WRONG[name]
    assert grade(name, code)
    for slip in slips:
        result = grade(name, code.replace(slip.right, slip.wrong))
        assert not result.passed, slip
        assert result.recognised == ((slip.name,) if slip.name else ()), slip


def pairs(name):
    """The code with each two known slips that can be made together, and their names."""
    code, slips = WRONG[name]
    for first, second in combinations([slip for slip in slips if slip.name], 2):
        once = code.replace(first.right, first.wrong)
        if first.name != second.name and first.right != second.right and second.right in once:
            yield once.replace(second.right, second.wrong), {first.name, second.name}


# Skipping the update whenever `done` is true is a single mistake, though it takes two slips to write here.
AS_ONE = {"breaks-before-the-update": {"skips-the-last-update", "time-limit-as-the-end"}}


@pytest.mark.slow
@pytest.mark.parametrize("name", TASKS)
def test_two_slips_together_are_never_taken_for_a_third(name):
    """One slip can hide the other, so a name may be missing. `pytest -s` prints how often."""
    counts = [0, 0, 0]
    for code, made in pairs(name):
        result = grade(name, code)
        assert not result.passed, code
        assert all(found in made or AS_ONE.get(found) == made for found in result.recognised), code
        counts[len(result.recognised)] += 1
    print(f"\n{name}: both named in {counts[2]} pairs, one in {counts[1]}, neither in {counts[0]}")
    assert counts[2] > counts[0]
