"""Modified policy iteration: in-place sweeps that compare the actions, and cheaper ones that do not."""

from math import inf, sqrt

import numpy as np

from ._bellman import ROUNDING
from ._model import SparseModel, run

POLICY_SWEEPS = 6  # in a batch
EARLY = 8  # turns in which most actions still change, so that one batch is enough; later ones have three
RECENT = 5  # turns; policy sweeps skip a state that is still for longer, as much of a large world soon is


def sweep(V: np.ndarray, actions: np.ndarray, dynamics: tuple, chain: tuple, epsilon: float | None) -> tuple:
    """Back up each state in turn, in place, noting its best action.

    `chain` gets the Bellman equations of the states that moved recently, under their actions: row k says
    that V[moving[k]] = earned[k] + Σ weight × V[after]. Gives the total change, and the number of rows.
    """
    states, reward, first, last, probability, next_state, gamma, floor = dynamics
    still, moving, earned, bounds, weight, after = chain
    change, k, j = 0.0, 0, 0
    for s in states:
        best, best_action, total, offered = -inf, 0, 0.0, 0
        for a in range(reward.shape[1]):
            future = 0.0
            for i in range(first[s, a], last[s, a]):
                future += probability[i] * V[next_state[i]]
            q = reward[s, a] + gamma * future
            if q > best:
                best, best_action = q, a
            if epsilon is not None and q > -inf:
                total, offered = total + q, offered + 1
        new = max(best if epsilon is None else (1 - epsilon) * best + epsilon * total / offered, floor)
        if abs(new - V[s]) > ROUNDING * abs(new):  # so an action is never swapped for one that merely ties
            change += abs(new - V[s])
            V[s], actions[s], still[s] = new, best_action, 0
        if still[s] >= RECENT:
            continue
        paid, leave = 0.0, 1.0
        for a in range(reward.shape[1]):
            if a == actions[s] or (epsilon is not None and reward[s, a] > -inf):
                chance = 1.0 if epsilon is None else (1 - epsilon) * (a == actions[s]) + epsilon / offered
                paid += chance * reward[s, a]
                for i in range(first[s, a], last[s, a]):
                    weight[j], after[j] = chance * gamma * probability[i], next_state[i]
                    if after[j] == s and leave - weight[j] > 1e-3:  # solve V = x + wV at once: x / (1 − w)
                        leave, weight[j] = leave - weight[j], 0
                    j += 1
        if leave < 1:
            for i in range(bounds[k], j):
                weight[i] /= leave
        moving[k], earned[k], bounds[k + 1] = s, paid / leave, j
        k += 1
    return change, k


def sweep_policy(V: np.ndarray, chain: tuple, count: int) -> None:
    """Back up the chain's states again and again. Taking its thirds by turns lets three backups overlap."""
    _, moving, earned, bounds, weight, after = chain
    third = count // 3 + 1
    for _ in range(POLICY_SWEEPS):
        for i in range(third):
            for k in i, i + third, i + 2 * third:
                if 0 <= k < count:  # k is never negative, but saying so speeds up compiled code
                    new = earned[k]
                    for j in range(bounds[k], bounds[k + 1]):
                        new += weight[j] * V[after[j]]
                    V[moving[k]] = new


def extrapolate(older: np.ndarray, old: np.ndarray, V: np.ndarray, gamma: float) -> None:
    """Aitken's method: if V's changes shrink as if by discounting alone, add all that are still to come."""
    first, second = old - older, V - old
    with np.errstate(all="ignore"):  # squares that overflow or vanish fail the test below
        overlap = (first * second).sum()
        rate, shrinks = overlap / (first * first).sum(), (second * second).sum() < overlap
    # Changes that fade much faster, or that move from state to state, would make it overshoot.
    if shrinks and gamma ** (5 * POLICY_SWEEPS) < rate < gamma:
        V += second * rate / (1 - rate)


def sweeps(model: SparseModel, V: np.ndarray, actions: np.ndarray, *, settle: bool) -> bool:
    """Sweep for about as long as an exact evaluation would take. Gives whether V settled.

    No backup goes below the lowest value in V. V only rises, unless it may jump ahead to `settle` sooner.
    """
    # Unsigned indices spare compiled code a test for negative ones, which doubles its speed.
    order = np.arange(len(V), dtype=np.uint32)
    bounds, next_state = model.first.astype(np.uint32), model.next_state.astype(np.uint32)
    first, last = bounds[:-1].reshape(model.reward.shape), bounds[1:].reshape(model.reward.shape)
    dynamics = model.reward, first, last, model.probability, next_state, model.gamma, V.min()
    epsilon = model.epsilon or None  # for None, numba leaves out the code that explores
    still, moving = np.full_like(order, RECENT), np.empty_like(order)
    rows = np.empty_like(V), np.zeros_like(bounds), np.empty(len(next_state)), np.empty_like(next_state)
    chain, orders, changes = (still, moving, *rows), (order[::-1].copy(), order), [inf, inf]
    patience = 4 if settle and len(V) > 1000 else 1  # giving up on a large world costs several evaluations
    for turn in range(patience * (5 + int(sqrt(len(V)) / 6))):
        way = changes.index(max(changes))  # backwards or forwards, whichever last did more
        change, count = run(sweep, model, V, actions, (orders[way], *dynamics), chain, epsilon)
        if change in (0, changes[way]):  # a value near 0 can flip between two roundings for ever
            return True
        changes[way], history = change, []
        for _ in range(1 if settle and turn < EARLY else 3):
            run(sweep_policy, model, V, chain, count)
            history.append(V.copy())
        if settle and turn >= EARLY:
            extrapolate(history[0], history[1], V, model.gamma)
        still += 1
    return False
