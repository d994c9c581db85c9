"""Gymnasium in and out. It is an optional extra, imported only when an environment is used."""

import copy
from typing import Any

import numpy as np

from .grid import MOVES, Grid
from .live import Live, require_env
from .mdp import MDP, start_distribution
from .trials import find_masks, find_start, require_faithful_step, require_watcher


def from_gymnasium(env: Any, *, start: Any = None) -> MDP:
    """The MDP that an environment's `P` table describes, without its time limit.

    Actions keep the environment's order. States and actions are numbered from 0, even where a space
    starts elsewhere. FrozenLake and CliffWalking become a `Grid`. Plot their policies on that grid,
    since a `gridworld` of the same map may number its actions differently.

    An environment that departs from its `P` is refused. To tell, each move in `P` is played through a
    copy of any unfamiliar wrapper, and an unfamiliar `step` or `reset` is tried on copies for up to
    20,000 steps. A rare departure can escape that trial.

    Args:
        env: A Gymnasium environment, wrapped or not.
        start: The first state, or a probability for each. By default it is the environment's
            `initial_state_distrib`, or else the one state that 200 resets of a copy all give.

    Examples:
        >>> import gymnasium, rlnotes as rl
        >>> print(rl.from_gymnasium(gymnasium.make("FrozenLake-v1")))
        <Grid with 16 states and 4 actions>
    """
    require_env("env", env)
    if not env.has_wrapper_attr("P"):
        hint = "; use rl.worlds.blackjack()" if type(env.unwrapped).__name__ == "BlackjackEnv" else ""
        raise ValueError(f"env has no P table of its rules, so it can be sampled but not solved{hint}")
    offered, wrappers = Live(env, None, name="env").offered, []
    while not hasattr(env, "P"):
        wrappers.append(env)
        env = env.env
    if getattr(env, "fickle_passenger", False) and env.fickle_probability > 0:
        raise ValueError("env's fickle passenger changes destination in ways that its P does not describe")

    live = Live(env, None, name="env")
    own = live.own_world  # it knows its rewards' standard deviations, which P leaves out
    table = [] if own else read_table(live)
    world = own or MDP(table, start=find_start(live) if start is None else start)
    for wrapper in wrappers:
        require_watcher(wrapper, live, world)
    if own:
        if start is not None:
            world = copy.copy(own)
            world.start = start_distribution(start, own.offered.max(axis=1))
        return world
    if not offered.all():
        table = [{a: row[a] for a in row if offered[s, a]} for s, row in enumerate(table)]
        world = MDP(table, start=world.start)
    require_faithful_step(live, world, check_start=start is None)
    return on_map(env, world)


def to_gymnasium(world: MDP) -> Any:
    """A Gymnasium environment with this world's rules, a `P` table, and no time limit.

    Gymnasium lets an agent take any action anywhere. So an action that a state does not offer does what
    the first one it offers does, which leaves the optimal values as they were, and
    `info["action_mask"]` says which are offered. This package's learners use only those.
    """
    if not isinstance(world, MDP):
        raise TypeError(f"world must be an MDP, not {type(world).__name__}")
    from .gym_env import WorldEnv

    return WorldEnv(world)


def use_action_mask(env: Any) -> Any:
    """`env`, wrapped so that learners and `from_gymnasium` offer only what `info["action_mask"]` allows.

    Otherwise a mask is ignored, since it may be only advice, as Taxi's is. A table needs all its masks
    before learning starts, so they are found by exploring copies of `env`, for up to 20,000 steps.
    """
    live = Live(env, None, name="env")
    if live.own_world:
        return env
    import gymnasium

    masked: Any = gymnasium.Wrapper(env)
    masked.offered_by_mask = find_masks(live)
    return masked


def read_table(live: Live) -> list[dict]:
    """An environment's `P`, with its states and actions numbered."""
    outcomes: list[dict] = [{} for _ in range(live.n_states)]
    where = "env.P"
    try:
        for observation, row in entries(live.env.P):
            where = f"env.P[{observation}]"
            for action, listed in entries(row):
                where = f"env.P[{observation}][{action}]"
                state = live.states.number(observation)
                for p, after, reward, ends, *sd in listed:
                    after = live.state(after, otherwise=state) if ends else live.states.number(after)
                    outcome = p, after, reward, ends, *sd
                    outcomes[state].setdefault(live.actions.number(action), []).append(outcome)
    except (LookupError, TypeError, ValueError) as error:
        form = "P[state][action] must list (probability, next_state, reward, terminated), within the spaces"
        raise ValueError(f"{where} cannot be read: {error}; {form}") from None
    return outcomes


def entries(table: Any) -> Any:
    return table.items() if hasattr(table, "items") else enumerate(table)


def on_map(env: Any, world: MDP) -> MDP:
    """Gymnasium's two gridworlds as grids, so that they can be drawn and their goals are known."""
    from gymnasium.envs.toy_text import CliffWalkingEnv, FrozenLakeEnv

    if isinstance(env, FrozenLakeEnv):
        cells, directions = np.array(env.desc, str), MOVES[[3, 2, 1, 0]]
    elif isinstance(env, CliffWalkingEnv):
        cells, directions = np.where(env._cliff, "C", "."), MOVES[:4]
        cells[-1, 0], cells[-1, -1] = "S", "G"
    else:
        return world
    if world.offered.shape != (cells.size, 4):  # a subclass has added states or actions
        return world
    return Grid(cells, world.transitions, world.start, directions=directions)
