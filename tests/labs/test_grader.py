"""Right code passes, and a verdict on other code says what can be seen of it."""

import numpy as np
import pytest
import right_at_the_edges  # noqa: F401
import right_beyond_tables  # noqa: F401
from grading import RIGHT_UPDATE, grade, update
from right_answers import RIGHT

import rlnotes as rl
from rlnotes.labs import TASKS, check


@pytest.mark.parametrize("name", TASKS)
def test_the_starter_fails_and_the_solution_passes(name):
    starter, solution = grade(name, TASKS[name].starter), grade(name, TASKS[name].solution)
    assert starter.passed is False and not starter and starter.mistake.endswith(".")
    assert solution.passed is True and solution.mistake is None


@pytest.mark.parametrize("name", TASKS)
def test_a_solution_passes_however_it_is_written(name):
    print(f"\n{name}: {len(RIGHT[name])} other correct solutions")
    assert len(RIGHT[name]) >= 5
    for function in RIGHT[name]:
        assert check(name, function), function


@pytest.mark.parametrize("name", TASKS)
def test_the_cases_keep_the_labs_promise_of_floats_and_python_bools(name):
    for case in [*TASKS[name].cases(), *TASKS[name].edges()]:
        for argument, value in case.items():
            if isinstance(value, np.ndarray):
                assert value.dtype == {"counts": int, "terminated": bool, "truncated": bool}.get(
                    argument, float
                )
            elif argument == "terminated":
                assert type(value) is bool


def test_the_solutions_agree_with_the_package():
    Q = np.array([[2.0, 1.0], [3.0, 5.0]])
    TASKS["q-update"].function(Q, 0, 0, -1, 1, False, 0.25, 0.9)
    assert Q[0, 0] == rl.td_update(q=2, reward=-1, next_value=5, alpha=0.25, gamma=0.9).new == 2.375
    assert TASKS["n-step-return"].function([1, 2, 4, 8], 32, 3, 0.5) == 7


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (f"Q = Q.copy()\n{RIGHT_UPDATE}\nreturn Q", "in place"),
        ("return Q[s, a] + alpha * (r + gamma * m - Q[s, a])", "in place"),
        ("pass", "never changes the `Q`"),
        ("Q[s, 99] = 0", "on line 3, in `q_update`: IndexError"),
        ("None + 1", "on line 3, in `q_update`: TypeError"),
        ("exec('1 +')", "SyntaxError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("raise GeneratorExit", "GeneratorExit"),
        ("q_update(Q, s, a, r, s_next, terminated, alpha, gamma)", "RecursionError"),
    ],
)
def test_code_that_gives_no_answer_is_told_why(body, words, capsys):
    assert words in update(body).mistake
    assert capsys.readouterr().out == ""


def test_a_wrong_signature_is_shown_the_right_one():
    assert f"cannot be called as `{TASKS['q-update'].header}`" in check("q-update", lambda Q, s, a: 0).mistake


@pytest.mark.parametrize("value", [None, "0.5", [[0.5], [0.5, 1]], {0: 1}, 1j, 10**400, np.zeros((2, 2)), []])
@pytest.mark.parametrize("name", ["epsilon-greedy", "n-step-return"])
def test_a_result_of_the_wrong_kind_fails(name, value):
    assert check(name, lambda *_: value).mistake


@pytest.mark.parametrize(
    ("name", "function", "words"),
    [
        ("epsilon-greedy", lambda row, epsilon: np.argmax(row), "an array of shape (2,)"),
        ("n-step-return", lambda rewards, *_: rewards, "one number"),
        ("epsilon-greedy", lambda row, epsilon: row.fill(0) or row, "changes `row`"),
        ("semi-gradient-update", lambda w, *_: w + 1, "`w += ...`"),
        ("gae", lambda *_: None, "returns nothing"),
    ],
)
def test_an_unknown_mistake_is_told_what_can_be_seen_of_it(name, function, words):
    assert words in check(name, function).mistake


def test_a_verdict_shows_a_case_to_work_by_hand_and_is_always_the_same():
    body = "print('hello')\nQ[s, a] += alpha * (r + gamma * Q[s_next].max() - Q[s, a])"
    text = str(update(body))
    assert "Q = [[2.0, 1.0], [3.0, 5.0]]" in text and "terminated = True" in text and text.count("hello") == 1
    assert "Expected Q[0, 0]: 1.25\nActual   Q[0, 0]: 2.375" in text
    assert text.endswith("labs/bug-gallery/#bootstraps-through-the-end")
    update("Q[:] = 0")  # spoils its own copy of each case, and no more
    assert str(update(body)) == text


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match=r"name must be one of .*q-update"):
        check("q_update", print)
    with pytest.raises(TypeError, match="name"):
        check(print, "q-update")
    with pytest.raises(TypeError, match="function"):
        check("q-update", None)


def test_endless_recursion_is_blamed_on_the_readers_own_line():
    mistake = update("q_update(Q, s, a, r, s_next, terminated, alpha, gamma)").mistake
    assert "in `q_update`: RecursionError" in mistake
