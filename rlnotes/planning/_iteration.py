"""Policy iteration and value iteration, on a model. A policy here is one action for each state."""

from typing import NamedTuple

import numpy as np

from ._bellman import ROUNDING, advantage, backup, explored, highest, rounding, tolerance
from ._graph import Graph, recurring, trapped
from ._linear import solve
from ._model import SparseModel, chain_of
from ._sweeps import sweeps


class Values(NamedTuple):
    actions: np.ndarray
    V: np.ndarray
    Q: np.ndarray
    advantage: np.ndarray  # Q(s, a) − V(s), to as many digits as the method allows


def evaluate_actions(model: SparseModel, actions: np.ndarray) -> Values:
    """Policy evaluation: solve the policy's Bellman equations, and see what each action would gain."""
    V, remainder = solve(chain_of(model, actions), compare=model.reward.shape[1] > 1)
    gain = advantage(model._replace(reward=advantage(model, V)), remainder)
    return Values(actions, V, backup(model, V), gain)


def improve(model: SparseModel, current: Values) -> np.ndarray:
    """Policy improvement: switch to better actions, looking several moves ahead to save evaluations."""
    gamma = min(model.gamma, 1 - 1e-9)  # or rounding could make a loop that pays nothing look best
    gains = model._replace(reward=current.advantage - 2 * rounding(model, current.V), gamma=gamma)
    if explored(model, gains.reward).max() <= 0:
        return current.actions
    actions = current.actions.copy()
    sweeps(gains, np.zeros(len(actions)), actions, settle=False)
    if model.gamma < 1:
        return actions
    # The current policy is sure to stop, and only a loop that pays can be better than stopping.
    chain = chain_of(model, actions)
    stuck = trapped(chain)
    if stuck.any() and (paying := recurring(Graph(chain), stuck[:, None], chain.reward[:, 0] > 0)).size:
        raise ValueError(
            f"at gamma=1 the return has no limit: a loop through state {paying[0]} pays for ever; "
            "use a gamma below 1"
        )
    return np.where(stuck, current.actions, actions)  # with no reward in the loop, the gain was only rounding


def iterate_policies(model: SparseModel, actions: np.ndarray) -> Values:
    """Evaluate and improve by turns, until the policy is stable."""
    current = evaluate_actions(model, actions)
    record = current.V
    while True:
        actions = improve(model, current)
        if (actions == current.actions).all():
            return current
        current = evaluate_actions(model, actions)
        if (current.V - record).max() <= ROUNDING * abs(record).max():
            return current  # the switches were between actions that tie
        record = np.maximum(record, current.V)


def first_policy(model: SparseModel) -> np.ndarray:
    """Take the best reward on offer. Where that is as low as anywhere, head for a better one or the end."""
    best = model.reward.max(axis=1)
    goals = np.append(best[:-1] > best[:-1].min(), True)
    return np.where(goals, model.reward.argmax(axis=1), Graph(model).towards(model.offered, goals))


def iterate_values(model: SparseModel) -> Values:
    """Sweep until the values settle. If that is slow, or proves too little, policy iteration finishes."""
    lowest = highest(explored(model, model.reward)).min() / (1 - model.gamma)  # no optimal value is lower
    V, actions = np.append(np.full(len(model.reward) - 1, lowest), 0), model.reward.argmax(axis=1)
    if not sweeps(model, V, actions, settle=True):
        return iterate_policies(model, np.where(lowest < V, actions, first_policy(model)))
    Q = backup(model, V)
    # If a backup moves no value by more than δ, no value is wrong by more than δ / (1 − γ).
    delta = abs(highest(explored(model, Q)) - V).max() + ROUNDING * abs(V).max()
    if delta / (1 - model.gamma) <= tolerance(V):
        return Values(actions, V, Q, Q - V[:, None])
    return iterate_policies(model, actions)
