"""The catalogue's mistakes are named by what the code does, and no others are."""

import pytest
from grading import RIGHT_UPDATE, grade, update

from rlnotes.labs import TASKS
from rlnotes.labs.catalogue import MISTAKES, plant

# Dividing by a count of 0 gives an infinite bonus. That is right, until another mistake spoils the count.
HARMLESS_ALONE = {("untried-not-first", "pass")}


@pytest.mark.parametrize("mistake", MISTAKES.values(), ids=MISTAKES)
def test_each_edit_is_named_as_its_own_mistake_in_some_task(mistake):
    for right, wrong in mistake.edits:
        if (mistake.name, wrong) in HARMLESS_ALONE:
            continue
        codes = {name: task.solution for name, task in TASKS.items() if right in task.solution}
        results = (grade(name, code.replace(right, wrong)) for name, code in codes.items())
        result = next(result for result in results if result.recognised)
        assert (result.recognised, result.mistake) == ((mistake.name,), mistake.sentence), wrong


@pytest.mark.parametrize(
    ("body", "names"),
    [
        (
            "Q[s, a] = (1 - alpha) * Q[s, a] + alpha * (r + gamma * Q[s_next].max())",
            "bootstraps-through-the-end",
        ),
        ("if terminated: return\nQ[s][a] += alpha * (r + gamma * m - Q[s][a])", "skips-the-last-update"),
        ("Q[s, a] += alpha * (gamma * r + m - Q[s, a])", "discounts-the-reward"),
        ("Q[s_next, a] += alpha * (r + gamma * m - Q[s_next, a])", "updates-the-next-entry"),
        (
            "T = Q.copy()\nT[s, a] += alpha * (r + gamma * m - T[s, a])\nQ[s, a] = int(T[s, a])",
            "integer-table",
        ),
        ("Q[s, a] += alpha * (r + gamma * max(m, 0) - Q[s, a])", "max-starts-at-zero"),
        ("Q[s, a] = r + gamma * m", "no-step-size"),
        ("Q[s, a] = r + m", "no-discount no-step-size"),
    ],
)
def test_a_mistake_is_known_by_what_it_does(body, names):
    assert update(body).recognised == tuple(names.split())


@pytest.mark.parametrize(
    "body",
    [
        "Q[s, a] += 0.25 * (r + gamma * m - Q[s, a])",
        "Q[s, a] += alpha * (r + 0.9 * m - Q[s, a])",
        "Q[s, a] += (alpha or 0.1) * (r + gamma * m - Q[s, a])",
        "Q[s, a] += alpha * (r + (gamma or 0.9) * m - Q[s, a])",
        "Q[s, a] += alpha * (r + min(gamma, 0.9999) * m - Q[s, a])",
        "Q[s, a] += alpha * np.clip(r + gamma * m - Q[s, a], -1000, 1000)",
        "Q[s, a] += alpha * (max(r, -100) + gamma * m - Q[s, a])",
        "Q[s, a] *= 1 - alpha\nQ[s, a] += alpha * (r + gamma * Q[s_next].max() * (not terminated))",
        "Q[s, a] += alpha * (r + gamma * Q[s_next, :4].max() * (not terminated) - Q[s, a])",
        "Q[s, a] += alpha * (r + gamma * Q[s_next, : len(Q)].max() * (not terminated) - Q[s, a])",
        "Q[s, a] += alpha * (r + gamma * m * (s != s_next) - Q[s, a])",
        "Q[s, a] += alpha * (r + gamma * m * (s_next != 0) - Q[s, a])",
        f"if r: {RIGHT_UPDATE}",
        f"if Q[s, a]: {RIGHT_UPDATE}",
        f"if abs(r + gamma * m - Q[s, a]) > 1e-6: {RIGHT_UPDATE}",
        f"{RIGHT_UPDATE}\nQ[s, a] = round(Q[s, a], 10)",
        f"{RIGHT_UPDATE}\nQ[s, a] = np.float32(Q[s, a])",
        f"{RIGHT_UPDATE}\nif terminated: Q[s_next] = 0",
        f"{RIGHT_UPDATE}\nQ[s_next].sort()",
        f"{RIGHT_UPDATE}\nQ[-1, -1] += 1e-9",
        f"{RIGHT_UPDATE}\nQ[s, a] = np.nan",
        # Like a known mistake on the small cases, but not on all:
        "Q[s, a] += alpha * (r + gamma * (Q[s_next].max() if len(Q) == 2 else m) - Q[s, a])",
    ],
)
def test_an_unknown_mistake_fails_with_no_diagnosis(body):
    result = update(body)
    assert not result.passed and not result.recognised
    assert "no known mistake" in result.mistake and result.link == TASKS["q-update"].link


@pytest.mark.parametrize("left", [(0, 1, 2), (0, 1), (0, 2), (1, 2), (0,), (1,), (2,)])
def test_the_debugging_lab_names_one_bug_at_a_time(left):
    names = tuple(TASKS["debug"].planted[i] for i in left)
    result = grade("debug", plant(TASKS["debug"].solution, names))
    assert result.recognised == names
    assert [name for name in names if MISTAKES[name].sentence in result.mistake] == [names[0]]


@pytest.mark.parametrize(
    ("fixes", "names"),
    [
        (["Q[s, a] +="], "subtracts-the-next-entry discounts-the-reward bootstraps-through-the-end"),
        (["- Q[s, a]"], "updates-the-next-entry discounts-the-reward bootstraps-through-the-end"),
        (
            ["gamma * (r + next_value)"],
            "updates-the-next-entry discounts-the-reward bootstraps-through-the-end",
        ),
        (["Q[s, a] +=", "r + next_value"], "subtracts-the-next-entry no-discount bootstraps-through-the-end"),
        (["Q[s, a] +=", "- Q[s, a]", "r + next_value"], "no-discount bootstraps-through-the-end"),
        (
            ["np.argmax(Q[s_next])"],
            "updates-the-next-entry discounts-the-reward bootstraps-through-the-end argmax-for-max",
        ),
    ],
)
def test_a_half_made_fix_is_told_what_is_left(fixes, names):
    mended = {
        "Q[s, a] +=": "Q[s_next, a] +=",
        "- Q[s, a]": "- Q[s_next, a]",
        "gamma * (r + next_value)": "gamma * r + next_value",
        "r + next_value": "gamma * r + next_value",
        "np.argmax(Q[s_next])": "max(Q[s_next])",
    }
    code = TASKS["debug"].starter
    for fix in fixes:
        code = code.replace(mended[fix], fix)
    assert grade("debug", code).recognised == tuple(names.split())


def test_a_mistake_in_one_branch_is_found():
    last = "if terminated: Q[s, a] += alpha * (r - Q[s, a]); return\n"
    assert update(last + "Q[s, a] += alpha * (r + gamma * m)").recognised == ("adds-the-target",)
    odd = update(f"if terminated: Q[s, a] = 7; return\n{RIGHT_UPDATE}")
    assert "right whenever `terminated` is False" in odd.mistake
