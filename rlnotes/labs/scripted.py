"""A world and a way to choose actions that follow a script, so that grading a loop needs no luck."""

from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from .advice import FORMS


class Episode(NamedTuple):
    start: int
    steps: list[tuple[int, int, float]]  # action, s_next, reward
    terminated: bool  # the flags of its last step
    truncated: bool


class OffScript(Exception):
    """The loop asked for something that no correct loop asks for."""


class ScriptedWorld:
    """Plays its episodes whatever the actions are, and keeps what the loop did at each step."""

    def __init__(self, episodes: list[Episode], Q: np.ndarray, redraws: bool) -> None:
        self.episodes, self.Q, self.n_actions, self.redraws = episodes, Q, Q.shape[1], redraws
        self.actions: list[list[Any]] = []  # a list for each episode
        self.tables: list[np.ndarray] = []  # one for each step, to tell a loop that updates late
        self.state = self.draws = 0
        self.last_call: str | None = None

    def __repr__(self) -> str:
        lines = ["a world that follows this script:"]
        for start, steps, terminated, truncated in self.episodes:
            lines.append(f"reset gives state {start}")
            for a, s_next, r in steps:
                lines.append(f"  choose gives action {a}; step gives state {s_next} and reward {r:g}")
            lines[-1] += ", terminated" * terminated + ", truncated" * truncated
        return "\n".join(lines) if self.episodes else "a world with no episode to play"

    def reset(self) -> int:
        # Some correct loops reset twice before a first step, or once more after the last episode.
        if not self.actions or self.actions[-1]:
            self.actions.append([])
        self.state, self.draws, self.last_call = self.episode.start, 0, "reset"
        return self.state

    def step(self, action: int) -> tuple[int, float, bool, bool]:
        if not self.actions:
            raise OffScript("It calls `env.step` before `env.reset`.")
        if len(self.actions) > len(self.episodes):
            raise OffScript("It plays more episodes than `episodes` asks for.")
        taken, (_, steps, terminated, truncated) = self.actions[-1], self.episode
        if len(taken) == len(steps):
            ending = "terminated" if terminated else "truncated"
            mistake = f"It calls `env.step` again after a {ending} step. Either flag ends the episode."
            raise OffScript(f"{mistake} {FORMS['step']}")  # Gym's old `done, info` unpacks without an error
        _, self.state, reward = steps[len(taken)]
        taken.append(action)
        self.tables.append(np.array(self.Q))
        self.draws, self.last_call, last = 0, "step", len(taken) == len(steps)
        return self.state, reward, last and terminated, last and truncated

    def choose(self, Q: Any, s: int) -> int:
        """The script's action, but another for the wrong state, or (with `redraws`) when asked again."""
        if not isinstance(s, Integral) or np.ndim(Q) != 2:
            raise OffScript("It should call `choose(Q, s)` with the whole table and the number of a state.")
        steps, t = self.episode.steps, len(self.actions[-1]) if self.actions else 0
        action = steps[t % len(steps)][0] + (s != self.state) + self.draws
        self.Q, self.draws = Q, self.draws + self.redraws
        return action % self.n_actions

    @property
    def episode(self) -> Episode:
        if not self.episodes:  # a correct loop may still reset and choose, though it takes no step
            return Episode(0, [(0, 0, 0.0)], True, False)
        return self.episodes[(len(self.actions) - 1) % len(self.episodes)]
