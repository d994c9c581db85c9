"""The numbers that mistakes give in an update worked by hand."""

import pytest

import rlnotes as rl
from rlnotes.labs import wrong_answers

STEP = dict(q=0, reward=-1, next_value=5, alpha=0.5, gamma=0.9)


@pytest.mark.parametrize(
    ("change", "value", "words"),
    [
        ({}, 2.05, "discounts the reward"),
        ({}, 3.5, "the target, not the new value"),
        ({}, -0.5, "drops the next value"),
        ({"reward": 9, "gamma": 0.99, "terminated": True}, 6.975, "after the episode has ended"),
        ({"row": [5, 7]}, 2.65, "Q-learning's answer"),
        ({"row": [5, 3], "next_action": 1}, 0.85, "is SARSA's answer"),
        ({"row": [5, 3], "epsilon": 0.5}, 1.525, "Expected SARSA's answer"),
        ({"asked": "target"}, 4, "leaves out the discount"),
        ({"asked": "error", "q": 1}, -2.5, "wrong sign"),
    ],
)
def test_wrong_answers_to_an_update(change, value, words):
    givens = STEP | change
    found = wrong_answers(**givens)
    assert any(words in sentence for wrong, sentence in found if wrong == pytest.approx(value))
    update = rl.td_update(**{name: givens[name] for name in [*STEP, "terminated"] if name in givens})
    assert pytest.approx(getattr(update, givens.get("asked", "new"))) not in [wrong for wrong, _ in found]


def test_a_number_that_two_mistakes_give_is_listed_for_both():
    found = wrong_answers(q=0, reward=0, next_value=4, alpha=0.5, gamma=0.5)
    assert len([why for value, why in found if value == 2]) == 4  # no γ, γ on r, the target, the error


def test_wrong_answers_need_a_row_with_values():
    with pytest.raises(ValueError, match="row must"):
        wrong_answers(**STEP, row=[])
