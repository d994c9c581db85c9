"""One learner, many seeds."""

import functools
import inspect
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ._engine import arguments, progress
from ._engine.arguments import Batch
from ._engine.batches import is_batched, run_plain
from .compiling import playable
from .learners.prediction import act, running_totals
from .learners.training import MAX_STEPS
from .planning import evaluate
from .rng import MASK_64, splitmix64
from .rules import greedy
from .summaries import ReturnSummary, Summary, summarise
from .worlds.mdp import MDP
from .worlds.routes import MisleadingRoute, Route

MAX_SEEDS = 10_000_000


class Runs:
    """What `experiment` gives: each field of the learner's result under its name, with a row for each seed.

    So `rl.sarsa` gives `runs.Q`, `runs.returns` and `runs.steps`.

    Attributes:
        world: The world that was learned in.
        seeds: The seed of each row.
        settings: What the learner was called with, its defaults included.
        fields: Every field by name, even one whose name is taken here, such as `seeds`.
    """

    def __init__(
        self, world: Any, seeds: Sequence[int], settings: dict[str, Any], fields: dict[str, np.ndarray]
    ) -> None:
        self.world, self.seeds, self.settings, self.fields = world, seeds, settings, fields

    def __getattr__(self, name: str) -> np.ndarray:
        fields = vars(self).get("fields", {})  # there are none while it is being unpickled
        if name == "tables":  # Q or V, whichever was learned
            name = "Q" if "Q" in fields else "V" if "V" in fields else name
        if name not in fields:
            raise AttributeError(f"these runs have no {name}: the learner gave {', '.join(fields)}")
        return fields[name]

    def __repr__(self) -> str:
        if self.fields.get("returns", np.empty(0)).ndim == 2:
            return f"<Runs of {len(self.seeds)} seeds, {self.returns.shape[1]} episodes each>"
        return f"<Runs of {len(self.seeds)} seeds, with {', '.join(self.fields)}>"

    def online_return(self, *, last: int = 100) -> Summary:
        """What each seed earned while it still explored: its mean return in the `last` episodes.

        A run with fewer episodes than that is averaged whole.
        """
        if self.returns.size == 0:
            raise ValueError("there is no return to summarise after 0 episodes")
        returns = self.returns.reshape(len(self.seeds), -1)
        return summarise(returns[:, -arguments.whole("last", last, 1) :].mean(axis=1))

    def greedy_return(self, *, gamma: float | None = None) -> Summary:
        """What each seed's table would earn, exactly, if exploration stopped. Tied actions share equally.

        The discount is the learner's own `gamma` unless you give another, and 1 if it had none.
        The result's `unfinished` counts the seeds whose policy may never end an episode.
        """
        discount = self.settings.get("gamma", 1) if gamma is None else gamma
        values = self._of_policies(lambda policy: evaluate(self.world, policy, gamma=discount).start_value)
        summary = ReturnSummary(*summarise(values))
        summary.unfinished = self._of_policies(self.world.finishes).count(False)
        return summary

    def routes(self) -> list[Route]:
        """Each seed's greedy route."""
        return self._of_policies(lambda policy: self.world.route(policy))

    def route_shares(self) -> dict[int | str | None, float]:
        """The share of seeds whose greedy route has each number of moves.

        `"by chance"` means that most episodes arrive, but only through less likely outcomes, such as slips.
        None means that there is no route: it goes in circles, usually ends badly, or leaves the way to a tie.
        """

        def length(policy: np.ndarray) -> int | str | None:
            try:
                route = self.world.route(policy)
            except MisleadingRoute as error:
                return "by chance" if error.usually_arrives else None
            return route.moves if route.arrives else None

        counts = Counter(self._of_policies(length))
        order = [*sorted(n for n in counts if isinstance(n, int)), "by chance", None]
        return {moves: counts[moves] / len(self.seeds) for moves in order if moves in counts}

    def _of_policies(self, measure: Callable[[np.ndarray], Any]) -> list:
        if not isinstance(self.world, MDP):
            raise TypeError(
                "this needs an MDP, which rl.from_gymnasium(env) makes if env has a P table. "
                "On any other world, rl.score measures a policy by sampling"
            )
        return [measure(greedy(Q)) for Q in self.Q]


def experiment(
    learner: Callable[..., Any], world: Any, *, seeds: int | Iterable[int], **settings: Any
) -> Runs:
    """Run a learner once for each seed. The row for seed `k` is `learner(world, seed=k, **settings)`.

    The package's learners run compiled on every core, with the same results to the last bit, and so
    does your own under `@rl.compiled`. They run in plain Python instead where numba is absent, where the
    world is a live Gymnasium environment, and where `td_control` gets your own `next_value` or generator.

    Args:
        learner: `rl.sarsa` or another, or your own `function(world, *, seed, ...)` that gives any
            named tuple.
        world: The world to learn in.
        seeds: A count, for seeds 0 to n − 1, or the seeds themselves, each once.
        **settings: The learner's settings, without `seed`.

    Examples:
        >>> import rlnotes as rl
        >>> settings = dict(episodes=500, alpha=0.5, gamma=1, epsilon=0.1)
        >>> runs = rl.experiment(rl.q_learning, rl.worlds.cliff(), seeds=20, **settings)
        >>> print(runs.returns.shape, runs.route_shares())
        (20, 500) {13: 1.0}
    """
    if isinstance(learner, functools.partial) and not learner.args:
        settings = learner.keywords | settings
        learner = learner.func
    if not callable(learner):
        raise TypeError(f"learner must be a function such as rl.sarsa, not {learner!r}")
    if "seed" in settings:
        raise TypeError("experiment takes seeds, not seed")
    if settings.get("record"):
        raise ValueError("record=True is for one run: call rl.td_control itself")
    seeds = seed_list(seeds)
    if is_batched(learner):
        fields = learner(world, seed=Batch(seeds), **settings)
    else:
        episodes = progress.episodes_in(settings)
        fields = run_plain(lambda seed, _: learner(world, seed=seed, **settings), Batch(seeds), episodes)
    return Runs(world, seeds, defaults(learner) | settings, fields)


def score(
    world: Any, policy: Any, *, episodes: int, seed: int, gamma: float = 1, max_steps: int = 10_000
) -> Summary:
    """Play a policy without learning, and summarise its episodes' returns. This works on any world.

    Args:
        world: An `MDP`, a Gymnasium environment, or anything else with `reset` and `step`.
        policy: A table of probabilities, one action for each state, or a `function(state, rng)` that
            gives an action.
        episodes: How many episodes to play.
        seed: A whole number from 0 up, which fixes the result.
        gamma: The discount, from 0 to 1.
        max_steps: Where an episode is cut short. The result's `unfinished` counts those that were.

    Examples:
        >>> import rlnotes as rl
        >>> def swing(state, rng):
        ...     position, velocity = state
        ...     return 2 if velocity >= 0 else 0
        >>> print(rl.score(rl.worlds.mountain_car(), swing, episodes=20, seed=0).unfinished)
        0
    """
    episodes, gamma = arguments.whole("episodes", episodes, 1), arguments.fraction("gamma", gamma)
    max_steps = arguments.whole("max_steps", max_steps, 1, MAX_STEPS)
    arguments.fits_in_memory(f"{episodes:,} episodes", 32 * episodes)
    rng, world = splitmix64(seed), playable(world, seed)
    if isinstance(world, type) or not (hasattr(world, "reset") and hasattr(world, "step")):
        raise TypeError(f"world must be a world, with reset and step, not {world!r}")
    decide = policy if callable(policy) else table_policy(world, policy)
    returns, unfinished = np.zeros(episodes), 0
    with progress.reporting(1, episodes) as report:
        for episode in range(episodes):
            state = world.reset(rng)
            for t in range(max_steps):
                state, reward, terminated, truncated = world.step(state, decide(state, rng), rng)
                returns[episode] += gamma**t * reward
                if terminated or truncated:
                    break
            unfinished += not terminated
            report(episode + 1)
    summary = ReturnSummary(*summarise(returns))
    summary.unfinished, summary.counted, summary.remark = unfinished, "episodes", "were cut short"
    return summary


def table_policy(world: Any, policy: Any) -> Callable:
    if not hasattr(world, "n_states"):
        raise TypeError("this world's states are not numbered, so policy must be a function(state, rng)")
    offered = getattr(world, "offered", np.ones((world.n_states, world.n_actions), bool))
    totals = running_totals(policy, offered).tolist()
    return lambda state, rng: act(totals[state], rng)


def defaults(learner: Callable) -> dict[str, Any]:
    parameters = inspect.signature(learner).parameters.values()
    return {
        each.name: each.default
        for each in parameters
        if each.default is not each.empty and each.name != "seed"
    }


def seed_list(seeds: Any) -> Sequence[int]:
    if isinstance(seeds, (str, bytes, Mapping)) or not np.iterable(seeds):
        return range(arguments.whole("seeds", seeds, 1, MAX_SEEDS))
    listed = list(itertools.islice(seeds, MAX_SEEDS + 1))
    if not 1 <= len(listed) <= MAX_SEEDS:
        raise ValueError(f"seeds must hold at least one seed, and at most {MAX_SEEDS:,}")
    listed = [arguments.whole("each of seeds", seed, most=MASK_64) for seed in listed]
    seed, times = Counter(listed).most_common(1)[0]
    if times > 1:
        raise ValueError(f"seeds holds {seed} {times} times, and a repeated run would pass for more evidence")
    return listed
