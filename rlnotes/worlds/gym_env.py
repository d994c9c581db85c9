"""One of our worlds as a Gymnasium environment. Importing this file imports Gymnasium."""

from functools import cached_property
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec

from .._engine import arguments
from .mdp import MDP


class WorldEnv(gymnasium.Env):
    """What `to_gymnasium` gives."""

    def __init__(self, world: MDP) -> None:
        self.world, self.initial_state_distrib = world, world.start
        self.observation_space = gymnasium.spaces.Discrete(world.n_states)
        self.action_space = gymnasium.spaces.Discrete(world.n_actions)
        self.spec = EnvSpec("rlnotes/World", f"{__name__}:WorldEnv", kwargs={"world": world})
        self.s: int | None = None

    @cached_property
    def P(self) -> dict[int, dict[int, list[tuple[float, int, float, bool]]]]:
        """What every action does in every state. A noisy reward appears as its mean."""
        world, first = self.world, self.world.first.tolist()
        rows = list(zip(*(column.tolist() for column in world.transitions[2:6]), strict=True))

        def outcomes(state: int, action: int) -> list:
            pair = state * world.n_actions + self._taken(state, action)
            return rows[first[pair] : first[pair + 1]] or [(1.0, state, 0.0, True)]

        return {s: {a: outcomes(s, a) for a in range(world.n_actions)} for s in range(world.n_states)}

    def reset(self, *, seed: int | None = None, options: dict | None = None) -> tuple[int, dict]:
        super().reset(seed=seed)
        self.s = self.world.reset(self.np_random)
        return self.s, self._info(self.s)

    def step(self, action: Any) -> tuple[int, float, bool, bool, dict]:
        if self.s is None:
            raise gymnasium.error.ResetNeeded("call reset() before the first step, and after each ending")
        action = arguments.whole("action", np.asarray(action).tolist(), most=self.world.n_actions - 1)
        after, reward, ends, _ = self.world.step(self.s, self._taken(self.s, action), self.np_random)
        self.s = None if ends else after
        return after, reward, ends, False, self._info(after)

    def _taken(self, state: int, action: int) -> int:
        return action if self.world.offered[state, action] else int(self.world.offered[state].argmax())

    def _info(self, state: int) -> dict:
        return {"action_mask": self.world.offered[state].astype(np.int8)}


def own_world(env: Any) -> MDP | None:
    """The world behind an environment from `to_gymnasium`, unless wrappers renumber it."""
    spaces = env.observation_space, env.action_space
    while isinstance(env, gymnasium.Wrapper):
        if isinstance(env, (gymnasium.ObservationWrapper, gymnasium.ActionWrapper)):
            return None
        env = env.env
    same = type(env) is WorldEnv and spaces == (env.observation_space, env.action_space)
    return env.world if same else None
