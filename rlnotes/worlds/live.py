"""A running Gymnasium environment, behind the `reset` and `step` that learners call."""

import math
import re
import sys
from typing import Any

import numpy as np

from .._engine import arguments

MODERN_RESET = "write reset(self, *, seed=None, options=None), and return (observation, info)"
MODERN_STEP = "return (observation, reward, terminated, truncated, info), not one `done`"


class Live:
    """States and actions are numbered from 0. Unless for a `table`, a state may be a tuple of floats.

    `reset` and `step` ignore their `rng`, since the environment has its own.
    """

    def __init__(self, env: Any, seed: int | None, table: bool = True, name: str = "world") -> None:
        require_env(name, env)
        from .gym_env import own_world  # these two import Gymnasium
        from .spaces import is_continuous, numbering

        self.env, self.seed, self.name, self.own_world = env, seed, name, own_world(env)
        self.actions = numbering(f"{name}'s action space", env.action_space)
        self.n_actions = self.actions.size
        self.continuous = not table and is_continuous(env.observation_space)
        self.masked = env.has_wrapper_attr("offered_by_mask")
        if self.continuous:
            return
        self.states = numbering(f"{name}'s observation space", env.observation_space)
        self.n_states = self.states.size
        arguments.fits_in_memory(f"{name}'s table of states by actions", 32 * self.n_states * self.n_actions)
        if self.masked:
            self.offered = env.get_wrapper_attr("offered_by_mask")
        elif self.own_world:
            self.offered = self.own_world.offered
        else:
            self.offered = np.ones((self.n_states, self.n_actions), bool)

    def reset(self, rng: Any) -> Any:
        observation, info = reset_env(self.env, self.seed)
        self.seed = None  # seeding again would replay the same luck in every episode
        return self.enter(observation, info)

    def step(self, state: Any, action: int, rng: Any) -> tuple[Any, float, bool, bool]:
        try:
            observation, reward, terminated, truncated, info = self.env.step(self.actions.member(action))
        except ValueError as error:
            if "(expected 5, got" in str(error):  # here, or in a wrapper that unpacked it first
                raise TypeError(f"the environment's step gave too few values: {MODERN_STEP}") from error
            raise
        if not math.isfinite(reward):
            raise ValueError(f"{self.name} gave the reward {reward}, but rewards must be finite")
        after = self.state(observation, otherwise=state) if terminated else self.enter(observation, info)
        return after, float(reward), bool(terminated), bool(truncated)

    def enter(self, observation: Any, info: dict) -> Any:
        """The state in which the next action will be chosen."""
        state, self.info = self.state(observation), info
        if self.masked and not np.array_equal(self.offered[state], np.not_equal(info["action_mask"], 0)):
            raise ValueError(
                f"{self.name}'s action_mask for {observation!r} is not one that use_action_mask found there; "
                "it must depend on the observation alone, and be reached without rare luck"
            )
        return state

    def state(self, observation: Any, otherwise: Any = None) -> Any:
        """An observation's state. An ending need not name a real one, so it has one to use `otherwise`."""
        try:
            if self.continuous:
                return tuple(map(float, np.ravel(observation)))
            return self.states.number(observation)
        except (LookupError, TypeError, ValueError):
            if otherwise is not None:
                return otherwise
            space = self.env.observation_space
            raise ValueError(
                f"{self.name} gave the observation {observation!r}, outside its space {space}"
            ) from None


def reset_env(env: Any, seed: int | None) -> tuple[Any, dict]:
    """`env.reset`, with a clear error if it is written for the old Gym."""
    try:
        result = env.reset(seed=seed)
    except TypeError as error:
        if re.search(r"reset\(\) got an unexpected keyword argument '(seed|options)'", str(error)):
            raise TypeError(f"the environment's reset takes the old arguments: {MODERN_RESET}") from error
        raise
    if not (isinstance(result, (tuple, list)) and len(result) == 2 and isinstance(result[1], dict)):
        raise TypeError(f"the environment's reset gave {result!r:.60}: {MODERN_RESET}")
    return result[0], result[1]


def require_env(name: str, env: Any) -> None:
    gymnasium = sys.modules.get("gymnasium")  # whoever has an environment has imported it
    if gymnasium and isinstance(env, gymnasium.vector.VectorEnv):
        raise TypeError(f"{name} is a vector environment; pass a single one, from gymnasium.make")
    if not (gymnasium and isinstance(env, gymnasium.Env)):
        wanted = "an MDP or a Gymnasium environment" if name == "world" else "a Gymnasium environment"
        hint = "; call it first" if callable(env) else "; use gymnasium.make" if isinstance(env, str) else ""
        raise TypeError(f"{name} must be {wanted}, not {type(env).__name__}{hint}")
