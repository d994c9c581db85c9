"""What a loop is told when it misuses the scripted world."""

import re

import pytest
from grading import TRAINING, grade

import rlnotes as rl
from rlnotes.labs import TASKS, check, train
from rlnotes.labs.catalogue import define


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("terminated or truncated", "terminated", "after a truncated step"),
        ("range(episodes)", "range(episodes + 1)", "more episodes"),
        ("s = env.reset()", "s = 0", "before `env.reset`"),
        ("choose(Q, s)", "choose(Q[s], s)", "the whole table"),
        ("choose(Q, s)", "np.argmin(Q[s])", "no known mistake"),
    ],
)
def test_a_loop_that_leaves_the_script_is_told_how(right, wrong, words):
    assert words in grade("q-learning", TASKS["q-learning"].solution.replace(right, wrong)).mistake


OLD_STYLES = [
    ("s = env.reset()", "s, info = env.reset()", "`s = env.reset()`"),
    ("s = env.reset()", "s = env.reset()[0]", "`s = env.reset()`"),
    ("terminated, truncated = env", "done = env", "terminated, truncated = env.step(a)`"),
    ("truncated = env", "truncated, info = env", "terminated, truncated = env.step(a)`"),
]


@pytest.mark.parametrize(("right", "wrong", "form"), OLD_STYLES)
def test_another_librarys_reset_or_step_is_shown_the_labs_form(right, wrong, form):
    loop = define(TASKS["sarsa"].solution.replace(right, wrong))["sarsa"]
    assert form in check("sarsa", loop).mistake
    with pytest.raises((TypeError, ValueError), match=re.escape(form)):
        train(loop, rl.gridworld("SG"), **TRAINING)


def test_gyms_done_and_info_unpack_quietly_and_are_still_shown_the_labs_form():
    code = TASKS["sarsa"].solution.replace("truncated = env", "info = env").replace(" or truncated", "")
    assert "no `done` or `info`" in grade("sarsa", code).mistake


def test_a_loop_that_saves_its_updates_for_the_end_fails():
    def late(env, Q, choose, episodes, alpha, gamma):
        for _ in range(episodes):
            s, steps, ends = env.reset(), [], [False]
            while not any(ends):
                s_next, r, *ends = env.step(a := choose(Q, s))
                steps.append((s, a, r, s := s_next, ends[0]))
            for step in steps:
                TASKS["q-update"].function(Q, *step, alpha, gamma)

    assert "Q[0, 1] before step 2" in check("q-learning", late).details


def test_a_script_is_shown_in_words():
    details = grade("sarsa", TASKS["sarsa"].starter).details
    assert "reset gives state 0" in details and "step gives state 1 and reward -1, terminated" in details
