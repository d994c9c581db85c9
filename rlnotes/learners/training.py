"""What the learners share: checking the settings, and playing episode after episode."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .._engine import arguments, progress
from .._engine.arguments import Batch, seeds_of
from .._engine.backend import can_compile
from .._engine.batches import Blank, run_plain
from ..rng import Generator, in_blocks, mulberry32, splitmix64
from ..worlds.live import Live
from ..worlds.mdp import MDP
from .schedules import Rate, Schedule, schedule

Table = list[list[float]]
Initial = float | np.ndarray
Outcome = tuple[float, int]  # of an episode: its undiscounted return, and its number of steps
MAX_STEPS = 10**9


class Run(NamedTuple):
    """What a control learner gives."""

    Q: np.ndarray
    """The learned value of each state and action."""
    returns: np.ndarray
    """Each episode's total reward, undiscounted."""
    steps: np.ndarray
    """Each episode's length."""


class Prediction(NamedTuple):
    """What a prediction learner gives: as `Run`, with the value `V` of each state in place of `Q`."""

    V: np.ndarray
    returns: np.ndarray
    steps: np.ndarray


class Settings(NamedTuple):
    alpha: Schedule
    gamma: float
    epsilon: Schedule
    max_steps: int


class Trail(NamedTuple):
    """Room for pairs of a state and an action, with one number for each."""

    states: Any
    actions: Any
    values: Any

    def put(self, i: int, state: int, action: int, value: float) -> None:
        self.states[i], self.actions[i], self.values[i] = state, action, value


def empty_trail(name: str, length: int) -> Trail:
    """Room for `length` steps. The system hands over the memory only as it is used."""
    arguments.fits_in_memory(f"remembering {name}={length:,} steps", 16 * length)
    return Trail(Blank(length, np.uint32), Blank(length, np.uint32), Blank(length, np.float64))


class Job(NamedTuple):
    """All that a run needs but its seed."""

    loop: Callable[..., Outcome]
    world: Any
    table: Any
    settings: Settings
    extras: tuple
    episodes: int
    generator: Callable[[int], Generator]
    grid: bool = False


class Training:
    """The settings that every learner takes, checked, and the table that it starts from."""

    def __init__(
        self,
        world: Any,
        episodes: int,
        alpha: Rate,
        gamma: float,
        epsilon: Rate,
        seed: int | Batch,
        max_steps: int,
        initial: Initial,
        result: type = Run,
    ) -> None:
        self.seeds, self.many = seeds_of(seed), isinstance(seed, Batch)
        self.episodes = episodes = arguments.whole("episodes", episodes)
        self.world, self.result = world, result
        world = world if isinstance(world, MDP) else Live(world, self.seeds[0])
        self.offered = world.offered
        entries = world.offered if result is Run else np.ones(world.n_states, bool)
        size = 16 * episodes + len(self.seeds) * (16 * episodes + 8 * entries.size)
        arguments.fits_in_memory(f"{len(self.seeds):,} × {episodes:,} episodes", size)
        self.settings = Settings(
            schedule("alpha", alpha, episodes, (world.n_states, entries.size // world.n_states)),
            arguments.fraction("gamma", gamma),
            schedule("epsilon", epsilon, episodes, (world.n_states, 1)),
            arguments.whole("max_steps", max_steps, 1, MAX_STEPS),
        )
        initial = arguments.numbers("initial", initial)
        if initial.shape not in ((), entries.shape):
            raise ValueError(f"initial must be a number or have shape {entries.shape}, not {initial.shape}")
        self.table = np.ascontiguousarray(np.where(entries, initial, -np.inf))
        if not np.isfinite(self.table[entries]).all():
            raise ValueError("initial must be finite")

    def run(self, loop: Callable, *extras: Any, generator: Callable = splitmix64, plain: bool = False) -> Any:
        """Call `loop(world, table, rng, episode, settings, *extras)` for each episode of each seed.

        Each seed gets its own copy of the table and of the arrays in `extras`. Under `rl.experiment` it
        all runs compiled, unless `plain` says that the reader's own code is among the extras.
        """
        job = Job(loop, self.world, self.table, self.settings, extras, self.episodes, generator)
        if self.many:
            ours = not plain and generator in (splitmix64, mulberry32) and isinstance(self.world, MDP)
            if ours and can_compile():
                fields = compiled_runs(job, Batch(self.seeds))
            else:
                fields = run_plain(partial(plain_run, job), Batch(self.seeds), self.episodes)
            run = self.result(*fields.values())
        else:
            with progress.reporting(1, self.episodes) as report:
                run = self.result(*plain_run(job, self.seeds[0], report))
        if not np.isfinite(run[0]).all(where=self.table > -np.inf):
            raise ValueError("the values overflowed: use a smaller alpha, rewards or initial")
        return run._asdict() if self.many else run


def compiled_runs(job: Job, batch: Batch) -> dict[str, np.ndarray]:
    from .._engine import jit, threads

    job.generator(max(batch.seeds))  # it refuses a seed that is too large
    job = job._replace(world=job.world.simulator, grid=job.table.shape[1:] == (4,))
    given = {"job": job, "count": jit.count_episode, "seed": batch}
    return threads.run_compiled(one_run, given, batch, job.episodes)


def plain_run(job: Job, seed: int, report: Callable[[int], None]) -> Run:
    world = job.world.simulator if isinstance(job.world, MDP) else Live(job.world, seed)
    generator = in_blocks if job.generator is splitmix64 else job.generator
    job = arguments.convert(job._replace(world=world, generator=generator), for_python)
    run = one_run(job, report, seed)
    return run._replace(Q=np.array(run.Q))


def for_python(item: Any) -> Any:
    """Lists and memory views give Python's own numbers, which it works with much faster than NumPy's."""
    if isinstance(item, Blank):
        return np.empty(item.length, item.dtype).data
    if isinstance(item, np.ndarray):
        return item.tolist() if item.ndim > 1 or item.flags.writeable else item.data
    return item


def one_run(job: Job, count: Callable[[int], None], seed: int) -> Run:
    returns, steps = np.empty(job.episodes), np.empty(job.episodes, np.int64)
    play(job, job.generator(seed), returns, steps, count)
    return Run(job.table, returns, steps)


def play(job: Job, rng: Generator, returns: np.ndarray, steps: np.ndarray, count: Callable) -> None:
    """Fill in each episode's return and length. This allocates nothing, which makes it faster compiled."""
    loop, world, table, settings, extras, episodes, _, grid = job
    if grid and table.shape[-1] != 4:
        return  # never happens, but the compiler now knows the length of a row
    for episode in range(episodes):
        returns[episode], steps[episode] = loop(world, table, rng, episode, settings, *extras)
        count(episode + 1)
