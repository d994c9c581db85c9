"""The arithmetic of one step: targets, updates, and the choice of an action.

A row holds one state's action values. `-inf` marks an action that the state does not offer.
"""

from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple

import numpy as np

from ._engine import arguments
from .rng import Generator

Row = Sequence[float]
# Every action that a state offers is worth at least this. As NumPy's float it can be compared with a
# float32 row, but slowly, so `choose` uses a row's own minimum where no action is missing.
LOWEST = np.finfo(float).min


def td_target(reward: float, next_value: float, gamma: float, terminated: bool) -> float:
    """The reward, plus the discounted value of what follows, if anything does."""
    return reward if terminated else reward + gamma * next_value


def step_towards(q: float, target: float, alpha: float) -> float:
    """The estimate `q`, moved a fraction `alpha` of the way to `target`."""
    return q + alpha * (target - q)


def sampled(row: Row, next_action: int, epsilon: float) -> float:
    """SARSA's next value: that of the action which the agent will really take."""
    return row[next_action]


def best(row: Row, next_action: int, epsilon: float) -> float:
    """Q-learning's next value: that of the best action, whichever one the agent takes."""
    return max(row)


def expected(row: Row, next_action: int, epsilon: float) -> float:
    """Expected SARSA's next value: the average over what ε-greedy might do."""
    total, offered = 0.0, 0
    for value in row:
        if value > -inf:
            total += value
            offered += 1
    return (1 - epsilon) * max(row) + epsilon * (total / max(offered, 1))


def choose(row: Row, epsilon: float, rng: Generator, random_ties: bool = True) -> int:
    """An ε-greedy action: any action with probability ε, and otherwise a best one.

    Ties break at random, and an action worth `-inf` is never taken. The package's learners choose with
    this, so an agent of your own that uses it and `rl.splitmix64` can repeat their runs exactly.
    """
    if rng.random() < epsilon:
        return pick(row, max(LOWEST, min(row)), rng, True)
    return pick(row, max(row), rng, random_ties)


def pick(row: Row, floor: float, rng: Generator, at_random: bool) -> int:
    """One of the actions worth at least `floor`: a random one, or else the first."""
    count = 0
    for a in range(len(row)):
        count += row[a] >= floor
    skip = int(count * rng.random()) if count > 1 and at_random else 0
    for a in range(len(row)):
        if row[a] >= floor:
            if skip == 0:
                return a
            skip -= 1
    return 0  # only a table that has overflowed gets here, and the caller refuses those


class Update(NamedTuple):
    """The three numbers of one update."""

    target: float
    error: float
    new: float


def update_from(
    q: float, reward: float, next_value: float, alpha: float, gamma: float, terminated: bool
) -> Update:
    """The target, the error and the new value."""
    target = td_target(reward, next_value, gamma, terminated)
    return Update(target, target - q, step_towards(q, target, alpha))


def td_update(
    *, q: float, reward: float, next_value: float, alpha: float, gamma: float, terminated: bool = False
) -> Update:
    """One temporal-difference update, with its working.

    Args:
        q: The estimate before the update.
        reward: What the step paid.
        next_value: The estimated value of what follows. The algorithms differ only in this.
        alpha: The step size, from 0 to 1.
        gamma: The discount, from 0 to 1.
        terminated: Whether the step ended the task, so that `next_value` is ignored.

    Examples:
        >>> import rlnotes as rl
        >>> update = rl.td_update(q=-2, reward=-1, next_value=-1.5, alpha=0.5, gamma=0.99)
        >>> print(f"{update.target:.3f} {update.new:.4f}")
        -2.485 -2.2425
    """
    q, reward = arguments.number("q", q), arguments.number("reward", reward)
    alpha, gamma = arguments.fraction("alpha", alpha), arguments.fraction("gamma", gamma)
    # A terminal state may offer no action, and then the best value of its row is -inf.
    if not (arguments.flag("terminated", terminated) and next_value == -inf):
        next_value = arguments.number("next_value", next_value)
    return update_from(q, reward, next_value, alpha, gamma, terminated)


def greedy(Q: Any) -> np.ndarray:
    """Action probabilities for a row or a table of values: the best actions share equally."""
    return epsilon_greedy(Q, epsilon=0)


def epsilon_greedy(Q: Any, *, epsilon: float) -> np.ndarray:
    """Action probabilities for a row or a table: all actions share ε, and the best share the rest.

    An action whose value is `-inf` counts as missing, and gets probability 0.
    """
    Q, epsilon = arguments.numbers("Q", Q), arguments.fraction("epsilon", epsilon)
    if Q.ndim == 0 or Q.size == 0:
        raise ValueError(f"Q must be a row or a table of action values, not have shape {Q.shape}")
    offered = -inf < Q
    tied = offered & (Q.max(axis=-1, keepdims=True) == Q)
    return with_exploration(tied, offered, epsilon)


def with_exploration(chosen: np.ndarray, offered: np.ndarray, epsilon: float) -> np.ndarray:
    """Action probabilities: the chosen actions share 1 − ε, and all that are offered share ε."""
    return epsilon * evenly(offered) + (1 - epsilon) * evenly(chosen) if epsilon else evenly(chosen)


def evenly(chosen: np.ndarray) -> np.ndarray:
    """Equal probabilities for the chosen actions of each row."""
    return chosen / np.maximum(chosen.sum(axis=-1, keepdims=True), 1)
