"""Trying out copies of a Gymnasium environment: does it keep to its `P`, and what are its start and masks?

A wrapper can be handed every move in `P`, however rare or far away. An environment's own `step` cannot be
told what to do, so it is explored.
"""

import copy
import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from .live import Live, reset_env
from .mdp import MDP

MAX_TRIAL_STEPS = 20_000
GENERATORS = np.random.Generator, np.random.RandomState, random.Random
RESET = -1, -1  # in place of a state and an action

# Gymnasium's own that only watch. They are never tried out, since some write files or open windows.
WATCHERS = [
    *("TimeLimit", "OrderEnforcing", "PassiveEnvChecker", "Autoreset", "RecordEpisodeStatistics"),
    *("RecordVideo", "RenderCollection", "HumanRendering", "AddWhiteNoise", "ObstructView"),
]


def require_watcher(wrapper: Any, inner: Live, world: MDP) -> None:
    """Refuse a wrapper that changes any move of the world inside it."""
    import gymnasium

    known = [gymnasium.Wrapper, *(getattr(gymnasium.wrappers, name) for name in WATCHERS)]
    harmless = {method for watcher in known for method in (watcher.step, watcher.reset)}
    if {type(wrapper).step, type(wrapper).reset} <= harmless:
        return
    name = f"env's wrapper {type(wrapper).__name__}"
    advice = "pass env.unwrapped to ignore it, or run a learner on env directly"
    try:
        unchanged = passes_on(copy.deepcopy(wrapper), inner, world)
    except Exception as error:  # the wrapper is the reader's code, and may fail in any way
        raise ValueError(f"{name} could not be tried on a copy ({error!r}); {advice}") from error
    if not unchanged:
        raise ValueError(f"{name} changes observations, actions or rewards, unlike P; {advice}")


def passes_on(wrapper: Any, inner: Live, world: MDP) -> bool:
    """Act out each move in place of the environment inside, and see that it comes through as it was."""
    _, info = reset_env(wrapper.unwrapped, 0)
    asked: list[Any] = []

    def reset(**_: Any) -> tuple:
        wrapper.unwrapped.s = before  # where Gymnasium's own worlds keep their state, and wrappers look
        return before, dict(info)

    def step(action: Any) -> tuple:
        asked.append(action)
        wrapper.unwrapped.s = after
        return after, reward, terminated, False, dict(info)

    wrapper.env.reset, wrapper.env.step, over = reset, step, True
    for s, a, _, s_next, reward, terminated, _ in zip(*(x.tolist() for x in world.transitions), strict=True):
        before, action, after = inner.states.member(s), inner.actions.member(a), inner.states.member(s_next)
        if over and not np.array_equal(wrapper.reset()[0], before):
            return False
        asked.clear()
        wrapper.unwrapped.s = before
        *seen, truncated, _ = wrapper.step(action)
        if not all(map(np.array_equal, (asked, *seen), ([action], after, reward, terminated))):
            return False
        over = terminated or truncated
    return True


def require_faithful_step(live: Live, world: MDP, check_start: bool) -> None:
    """Refuse an environment whose own `step` or `reset` is seen to differ from `world`."""
    import gymnasium
    from gymnasium.envs.toy_text import CliffWalkingEnv, FrozenLakeEnv, TaxiEnv

    # The first three draw straight from P. The last has no code that could disagree with it.
    known = FrozenLakeEnv, CliffWalkingEnv, TaxiEnv, gymnasium.Env
    methods = [getattr(method, "__func__", method) for method in (live.env.step, live.env.reset)]
    if any(methods == [kind.step, kind.reset] for kind in known):
        return
    advice = "correct P, run a learner on env directly, or trust P with rl.MDP(env.unwrapped.P, start=...)"
    counts: dict[tuple[int, int], Counter] = defaultdict(Counter)
    try:
        for pair, outcome, _ in explore(live, world.offered):
            if check_start or pair != RESET:
                counts[pair][outcome] += 1
    except Exception as error:  # the environment is the reader's code, and may fail in any way
        raise ValueError(f"env could not be tried on a copy ({error!r}); {advice}") from error

    surprise, freedom = 0.0, 0
    for pair, seen in counts.items():
        if pair == RESET:
            call, listed = "reset", [(p, s, 0.0, False) for s, p in enumerate(world.start.tolist()) if p]
        else:
            call, listed = f"step from state {pair[0]} with action {pair[1]}", world.outcomes(*pair)
        freedom += len(listed) - 1
        for (after, reward, ends), count in seen.items():
            chance = sum(
                p
                for p, s, r, terminated in listed
                if terminated == ends and (ends or s == after) and math.isclose(r, reward, rel_tol=1e-6)
            )
            if chance == 0:
                what = "an ending" if ends else f"state {after}"
                what += "" if pair == RESET else f" and reward {reward:g}"
                raise ValueError(f"env's {call} gave {what}, which its tables rule out; {advice}")
            surprise += count * math.log(count / (chance * seen.total()))
    # A likelihood-ratio test. By luck alone the surprise averages about half the degrees of freedom.
    if surprise > freedom + 20:
        raise ValueError(f"env's outcomes do not come as often as its tables say; {advice}")


def find_start(live: Live) -> Any:
    """The start that an environment declares, or else the one state that its resets all give."""
    if live.env.has_wrapper_attr("initial_state_distrib"):
        return live.env.get_wrapper_attr("initial_state_distrib")
    seen = {state for _, (state, _, _), _ in explore(live, np.zeros_like(live.offered))}
    if len(seen) > 1:
        raise ValueError(
            "env starts at random and has no initial_state_distrib; pass its probabilities as start"
        )
    return seen.pop()


def find_masks(live: Live) -> np.ndarray:
    """Which actions each state's `info["action_mask"]` allows. A state that was never entered has none."""
    offered = np.zeros_like(live.offered)
    for _, (state, _, ends), info in explore(live, offered):
        if not ends:
            if np.shape(mask := info.get("action_mask", ())) != offered.shape[1:] or not np.any(mask):
                raise ValueError(
                    f'env must give info["action_mask"], with {offered.shape[1]} entries and at least one '
                    f"action allowed, but in state {state} it gave {mask!r}"
                )
            offered[state] = mask
    return offered


def explore(live: Live, offered: np.ndarray) -> Iterator[tuple[tuple[int, int], tuple, dict]]:
    """Reset, then try each offered action in each state found. Gives the pair, the outcome and the info.

    There is no general way to put an environment in a state, so a copy is kept in each.
    """
    live = copy.deepcopy(live)  # the caller's may be in mid-episode
    live.env.unwrapped.render_mode = None
    live.env.unwrapped.np_random = np.random.default_rng(0)  # even if its reset ignores the seed
    found, waiting = set(), []
    for seed in range(200):
        live.seed = seed
        yield RESET, (state := live.reset(None), 0, False), live.info
        if state not in found:
            found.add(state)
            waiting.append((state, branch(live)))

    tries, steps = min(max(2000 // offered.size, 2), 200), 0
    while waiting and steps < MAX_TRIAL_STEPS:
        state, kept = waiting.pop(0)
        for action in offered[state].nonzero()[0].repeat(tries).tolist():
            trial, steps = branch(kept), steps + 1
            after, reward, ends, _ = trial.step(state, action, None)
            yield (state, action), (-1 if ends else after, reward, ends), trial.info  # endings count alike
            if not ends and after not in found:
                found.add(after)
                waiting.append((after, trial))


def branch(live: Live) -> Live:
    """A copy that shares the generators, so that its luck differs, and the large parts that never change."""
    fixed = "P", "initial_state_distrib", "spec", "observation_space", "action_space"
    parts = vars(live.env.unwrapped).items()
    shared = {id(x): x for name, x in parts if name in fixed or isinstance(x, GENERATORS)}
    twin = copy.copy(live)
    twin.env = copy.deepcopy(live.env, shared)
    return twin
