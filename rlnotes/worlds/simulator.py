"""Stepping through an MDP: the `reset` and `step` that the learners' loops call."""

from typing import Any, NamedTuple, Protocol

import numpy as np

from ..rng import Generator, locate, normal
from .transitions import Transitions

Step = tuple[int, float, bool, bool]  # next_state, reward, terminated, truncated


class World(Protocol):
    """All that a learner can do with a world."""

    def reset(self, rng: Generator) -> int: ...

    def step(self, state: int, action: int, rng: Generator) -> Step: ...


class Simulator(NamedTuple):
    """An MDP as flat columns of numbers, which Python and compiled code can both read."""

    n_actions: int
    deterministic: bool  # whether every pair has exactly one outcome
    noisy: bool  # whether any reward is drawn at random
    first: Any  # the first outcome of each pair of a state and an action
    cumulative: Any  # each outcome's probability, plus those before it in its pair
    next_state: Any
    reward: Any
    terminated: Any
    reward_sd: Any
    starts: Any
    starts_cumulative: Any

    def reset(self, rng: Generator) -> int:
        last = len(self.starts) - 1
        return self.starts[locate(rng.random(), self.starts_cumulative, 0, last) if last else 0]

    def step(self, state: int, action: int, rng: Generator) -> Step:
        # Every step draws a number, so that adding a little slip leaves the other draws in place.
        u, pair = rng.random(), state * self.n_actions + action
        i = (
            pair
            if self.deterministic
            else locate(u, self.cumulative, self.first[pair], self.first[pair + 1] - 1)
        )
        reward = self.reward[i]
        if self.noisy and self.reward_sd[i] > 0:
            reward += self.reward_sd[i] * normal(rng)
        return self.next_state[i], reward, self.terminated[i], False


def simulator(t: Transitions, first: np.ndarray, start: np.ndarray, n_actions: int) -> Simulator:
    running = np.concatenate([[0], t.probability.cumsum()])
    cumulative = running[1:] - np.repeat(running[first[:-1]], np.diff(first))
    # One spare outcome: an overflowed table can choose a missing action, and must not read past the end.
    next_state, reward, terminated, reward_sd = (np.pad(column, (0, 1)) for column in t[3:])
    # Unsigned indices spare compiled code its test for negative ones.
    first, next_state, starts = (i.astype(np.uint32) for i in (first, next_state, start.nonzero()[0]))
    columns = first, cumulative, next_state, reward, terminated, reward_sd, starts, start[starts].cumsum()
    for column in columns:
        column.flags.writeable = False
    return Simulator(n_actions, bool((np.diff(first) == 1).all()), bool(reward_sd.any()), *columns)
