"""The route that a policy takes when nothing unlikely happens, and its chance of arriving."""

import copy
import math
from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..rules import evenly

if TYPE_CHECKING:
    from ..planning._graph import Graph
    from .mdp import MDP


class Route(NamedTuple):
    """A walk from the start to an ending, a repeated state, or a tie that leaves the way to luck."""

    states: tuple[int, ...]
    """The states passed through, both ends included."""
    moves: int
    arrives: bool
    """Whether it ends the episode at a goal."""


class MisleadingRoute(ValueError):
    """The likeliest moves arrive though most episodes do not, or the reverse."""

    usually_arrives: bool


class Move(NamedTuple):
    state: int  # where it leads
    ends: bool
    arrives: bool
    reward: float  # on average
    chance: float


def likeliest_actions(policy: np.ndarray) -> np.ndarray:
    """For each state and action, whether no other action is likelier, rounding aside."""
    return policy >= policy.max(axis=1, keepdims=True) - 1e-12


def find_route(world: "MDP", policy: np.ndarray, start: int) -> Route:
    """See `MDP.route`."""
    actions = likeliest_actions(policy) & world.offered
    moves_from = cache(partial(likeliest_moves, world, actions))
    visited = {start: None}  # a set that keeps its order
    state, least_chance, ties_checked = start, 1.0, False
    while True:
        moves = moves_from(state)
        least_chance = min(least_chance, *(move.chance for move in moves))
        if not ties_checked and len({(move.state, move.ends, move.arrives) for move in moves}) > 1:
            if luck_decides(moves_from, state):
                route = Route(tuple(visited), len(visited) - 1, False)
                if least_chance > 0.5:  # the tie is the policy's doing, and not the world's
                    return route
                break
            ties_checked = True  # and so are all that follow
        state = moves[0].state
        if moves[0].ends or state in visited:
            route = Route((*visited, state), len(visited), moves[0].arrives)
            break
        visited[state] = None

    if least_chance < 1:
        chance = arrival_chance(world, evenly(actions), np.arange(world.n_states) == start)
        if route.arrives != (chance > 0.5) and not math.isclose(chance, 0.5):
            error = MisleadingRoute(
                f"one route would mislead here: the likeliest moves {'do' if route.arrives else 'do not'} "
                f"reach a goal, but the policy arrives in {chance:.0%} of episodes; use "
                "world.arrival_chance(policy), rl.evaluate, runs.route_shares() or runs.greedy_return()"
            )
            error.usually_arrives = chance > 0.5
            raise error
    return route


def likeliest_moves(world: "MDP", actions: np.ndarray, state: int) -> list[Move]:
    """Where each of the state's marked actions most often leads, with all the places that tie."""
    t, moves = world.transitions, []
    for action in actions[state].nonzero()[0].tolist():
        pair = state * world.n_actions + action
        totals: dict[tuple, tuple] = {}  # one action can list a next state twice
        for i in range(world.first[pair], world.first[pair + 1]):
            place = t.next_state.item(i), t.terminated.item(i), world._arrives.item(i)
            p, (chance, paid) = t.probability.item(i), totals.get(place, (0, 0))
            totals[place] = chance + p, paid + p * t.reward.item(i)
        top, _ = max(totals.values())
        moves += [
            Move._make((*place, paid / p, p)) for place, (p, paid) in totals.items() if p >= top - 1e-12
        ]
    return moves


def luck_decides(moves_from: Callable[[int], list[Move]], start: int) -> bool:
    """Whether some way on from `start` arrives, while another does not, or is not as good.

    Ways are equally good if they agree wherever they meet. A loop meets itself, and disagrees.
    """
    first_way: dict[int | None, tuple] = {start: (0, 0.0)}  # its length and its reward; None is the end
    queue, endings, same_length, same_cost = [start], set(), True, True
    for state in queue:
        length, total = first_way[state]
        for move in moves_from(state):
            if move.ends:
                endings.add(move.arrives)
            elif move.state not in first_way:
                queue.append(move.state)
            other = first_way.setdefault(None if move.ends else move.state, (length + 1, total + move.reward))
            same_length &= other[0] == length + 1
            same_cost &= math.isclose(other[1], total + move.reward) and (move.ends or move.reward < 0)
    return True in endings and (False in endings or not (same_length or same_cost))


def arrival_chance(world: "MDP", policy: np.ndarray, start: np.ndarray) -> float:
    """The start's value if arriving paid 1, and nothing else paid. A certainty needs no solve."""
    from ..planning import evaluate  # the solvers import the worlds

    hopeful = can_happen(world, policy, world._arrives)
    if not hopeful[start > 0].any():
        return 0.0
    if sure_to_end(world, policy, world._arrives, hopeful)[start > 0].all():
        return 1.0
    paying = copy.copy(world)
    paying.transitions = world.transitions._replace(reward=world._arrives.astype(float))
    return float(start @ evaluate(paying, policy, gamma=1).V.clip(0, 1))


def always_ends(world: "MDP", policy: np.ndarray) -> bool:
    """See `MDP.finishes`."""
    endings = world.transitions.terminated
    return bool(
        sure_to_end(world, policy, endings, can_happen(world, policy, endings))[world.start > 0].all()
    )


def sure_to_end(world: "MDP", policy: np.ndarray, endings: np.ndarray, hopeful: np.ndarray) -> np.ndarray:
    """The states from which an episode is sure to end as marked, given the `hopeful` ones, where it can."""
    t = world.transitions
    return ~can_happen(world, policy, ~np.where(t.terminated, endings, hopeful[t.next_state]))


def can_happen(world: "MDP", policy: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    """For each state, whether an episode from there can meet one of the outcomes marked."""
    t, taken = world.transitions, np.vstack([policy, np.zeros(world.n_actions)]) > 0  # a row for the end
    at_once = np.bincount(t.state[outcomes & taken[t.state, t.action]], minlength=len(taken)) > 0
    if not at_once.any():
        return at_once[:-1]
    return world._graph.distance(taken, at_once)[:-1] < np.inf


def graph_of(world: "MDP") -> "Graph":
    from ..planning._graph import Graph
    from ..planning._model import model_of

    return Graph(model_of(world, gamma=1))
