"""Edge cases, tried only on a function that is right in all the others.

Each is unusual in one way, so its `cause` can say what is wrong without a search of the catalogue.
A long one has a budget of `steps` to match.
"""

import numpy as np

from .cases import PLAIN, Cases, Dice
from .scripted import Episode


def whole_rewards() -> Cases:
    """For the tasks whose rewards come in a list. Each takes the arguments that it has."""
    yield dict(
        rewards=[1, 2, 4],
        bootstrap=0.5,
        n=3,
        outcomes=[(0.8, 0, -1, False), (0.2, 1, 9, True)],
        V=np.array([2.0, 5.0]),
        episode=[(0, 0, -1), (0, 1, 4)],
        target=np.array([[0.9, 0.1]]),
        behaviour=np.array([[0.4, 0.6]]),
        theta=np.array([[1.0, 0.0]]),
        gamma=0.9,
        cause="It goes wrong when the rewards are integers. An array made from them holds only integers, "
        "and so does `np.zeros_like` of it: ask for `dtype=float`.",
    )


def scripts() -> Cases:
    dice, Q = Dice(), np.array([[2.0, 1], [3, 5], [-2, -6]])
    cause = "It goes wrong when `episodes` is 0. It should then take no step, and leave Q as it is."
    yield dict(Q=Q, script=[], episodes=0, cause=cause, **PLAIN)
    steps = [(dice.below(2), dice.below(3), dice.below(19) - 9.0) for _ in range(1100)]
    cause = (
        f"It goes wrong in an episode of {len(steps):,} steps. If it has a step limit of its own, "
        "remove that: only `terminated` or `truncated` ends an episode."
    )
    yield dict(Q=Q, script=[Episode(0, steps, True, False)], episodes=1, steps=10**6, cause=cause, **PLAIN)


def models() -> Cases:
    cause = (
        "It goes wrong on a model that takes over 10,000 sweeps. If it has a limit on the sweeps, "
        "remove that: only `theta` says when to stop."
    )
    # Each of the last sweeps adds about θ, so `within` allows for two more or fewer.
    yield dict(P=[[[(1.0, 0, 1.0, False)]]], gamma=0.9999, theta=0.35, within=1, steps=10**7, cause=cause)
