"""Run a reader's own function at compiled speed."""

import functools
import inspect
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple, ParamSpec, TypeVar

import numpy as np

from ._engine import progress
from ._engine.arguments import Batch, convert
from ._engine.backend import can_compile
from ._engine.batches import batched, run_plain
from .rng import Generator
from .worlds.live import Live
from .worlds.mdp import MDP
from .worlds.simulator import Simulator, Step

P = ParamSpec("P")
R = TypeVar("R")


def compiled(function: Callable[P, R]) -> Callable[P, R]:
    """Make a plain function run compiled, alone or under `rl.experiment` on every core.

    A learner is `function(world, *, seed, ...)`, and returns any named tuple of arrays and numbers.
    It may use `rl.splitmix64`, `rl.choose`, the world's `n_states`, `n_actions`, `reset` and `step`,
    most of NumPy, and your own helper functions and constants. An index out of range raises
    `IndexError`, and code that cannot be compiled raises a `TypeError` that gives its line.

    The world is an `MDP`, or your own `NamedTuple` with the methods `reset(rng)` and
    `step(state, action, rng)`, whose states may be tuples of floats. On any other world, such as a
    live Gymnasium environment, and without numba, the function runs as plain Python.

    Examples:
        >>> import numpy as np, rlnotes as rl
        >>> @rl.compiled
        ... def wander(world, *, seed):
        ...     rng, steps = rl.splitmix64(seed), 0
        ...     s, terminated = world.reset(rng), False
        ...     while not terminated:
        ...         s, reward, terminated, _ = world.step(s, rng.integers(world.n_actions), rng)
        ...         steps += 1
        ...     return steps
        >>> print(wander(rl.worlds.cliff(), seed=0) >= 13)
        True
    """
    if not inspect.isfunction(function):
        raise TypeError(f"rl.compiled takes a function made with def, not {function!r}")
    signature = inspect.signature(function, follow_wrapped=False)
    if any(each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD) for each in signature.parameters.values()):
        raise TypeError(f"{function.__name__} must name each parameter to be compiled: no * or ** ones")

    @functools.cache  # so that it is said once
    def warn(kind: str) -> None:
        message = f"{function.__name__} runs as plain Python on {kind}. To compile it, give it an MDP, "
        warnings.warn(message + "as from rl.from_gymnasium(env), or a NamedTuple world.", stacklevel=3)

    @functools.wraps(function)
    def run(*args: P.args, **settings: P.kwargs) -> Any:
        call = signature.bind(*args, **settings)
        call.apply_defaults()
        plain = [value for value in call.arguments.values() if is_plain_world(value)]
        if plain and can_compile():
            warn(type(getattr(plain[0], "unwrapped", plain[0])).__name__)
        seed, episodes = call.arguments.get("seed", 0), progress.episodes_in(call.arguments)
        if plain or not can_compile():
            return run_plain(functools.partial(call_plain, function, call), seed, episodes)
        from ._engine.threads import run_compiled

        given = {name: convert(value, for_compiled) for name, value in call.arguments.items()}
        return run_compiled(function, given, seed, episodes)

    return batched(run)


def is_plain_world(value: Any) -> bool:
    """Whether this is a world whose `reset` and `step` only Python can run."""
    if isinstance(value, MDP):
        return (type(value).reset, type(value).step) != (MDP.reset, MDP.step)
    return hasattr(value, "step") and hasattr(value, "reset") and not isinstance(value, (tuple, type))


class World(NamedTuple):
    """An MDP as compiled code sees it. Like the MDP, it refuses a step that does not exist."""

    n_states: int
    n_actions: int
    offered: np.ndarray
    start: np.ndarray
    simulator: Simulator

    def reset(self, rng: Generator) -> int:
        return np.int64(self.simulator.reset(rng))  # type: ignore[return-value]

    def step(self, state: int, action: int, rng: Generator) -> Step:
        if not (0 <= state < self.n_states and 0 <= action < self.n_actions and self.offered[state, action]):
            raise ValueError(
                "world.step was given a state that does not exist, or an action not offered there"
            )
        after, reward, terminated, truncated = self.simulator.step(state, action, rng)
        return np.int64(after), reward, terminated, truncated  # type: ignore[return-value]


def for_compiled(x: Any) -> Any:
    return World(x.n_states, x.n_actions, x.offered, x.start, x.simulator) if isinstance(x, MDP) else x


def call_plain(function: Callable, call: inspect.BoundArguments, seed: int, report: Callable) -> Any:
    """Make the call for one seed. As in compiled code, each seed of a batch has its own arrays."""
    separate = isinstance(call.arguments.get("seed"), Batch)
    watched = progress.watcher and progress.episodes_in(call.arguments)

    def own(x: Any) -> Any:
        return x.copy() if separate and isinstance(x, np.ndarray) and x.flags.writeable else x

    call = inspect.BoundArguments(call.signature, call.arguments.copy())
    for name, value in call.arguments.items():
        value = seed if name == "seed" else convert(playable(value, seed), own)
        if watched and hasattr(value, "reset"):  # only the first world, or two counts would take turns
            value, watched = Counted(value, report), None
        call.arguments[name] = value
    return function(*call.args, **call.kwargs)


def playable(world: Any, seed: int) -> Any:
    """A Gymnasium environment behind this package's `reset` and `step`, and anything else as it is."""
    return Live(world, seed, table=False) if hasattr(world, "observation_space") else world


class Counted:
    """A world that reports each episode as it begins."""

    def __init__(self, world: Any, report: Callable[[int], None]) -> None:
        self.world, self.step, self.report, self.episodes = world, world.step, report, 0

    def __getattr__(self, name: str) -> Any:
        return getattr(self.world, name)

    def reset(self, rng: Generator) -> Any:
        self.episodes += 1
        self.report(self.episodes)
        return self.world.reset(rng)
