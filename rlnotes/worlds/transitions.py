"""A world's transitions as flat columns, so that memory grows with their number and no faster."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._engine import arguments


class Transitions(NamedTuple):
    """One entry in each column for every outcome, in order of state and then of action."""

    state: np.ndarray
    action: np.ndarray
    probability: np.ndarray
    next_state: np.ndarray
    reward: np.ndarray
    terminated: np.ndarray
    reward_sd: np.ndarray


def flatten(outcomes: Any) -> tuple[Transitions, int]:
    """The columns of nested `outcomes[s][a]`, and the number of states."""
    states = list(numbered("outcomes", outcomes))
    if gaps := set(range(len(states))) - {state for state, _ in states}:
        raise ValueError(f"outcomes has no state {min(gaps)}: number the states from 0, without gaps")
    rows = []
    for state, actions in states:
        for action, listed in numbered(f"outcomes[{state}]", actions):
            try:
                if not isinstance(listed, (list, tuple)):
                    raise TypeError(f"expected a list of outcomes, not {type(listed).__name__}")
                if not listed:
                    raise ValueError("the probabilities total 0, not 1; to skip an action, use a dict")
                rows += [(state, action, *read_outcome(outcome, state, len(states))) for outcome in listed]
            except (TypeError, ValueError) as error:
                raise type(error)(f"outcomes[{state}][{action}]: {error}") from None
    if not rows:
        raise ValueError("outcomes has no state with an action")
    return Transitions(*map(np.array, zip(*rows, strict=True))), len(states)


def numbered(name: str, items: Any) -> Iterable[tuple[int, Any]]:
    """The entries of a list, or of a dict with whole-number keys, in order."""
    if isinstance(items, Mapping):
        return sorted((arguments.whole(f"each key of {name}", key), item) for key, item in items.items())
    if isinstance(items, Sequence) and not isinstance(items, str):
        return enumerate(items)
    raise TypeError(f"{name} must be a list or a dict, not {type(items).__name__}")


def read_outcome(outcome: Any, state: int, n_states: int) -> tuple[float, int, float, bool, float]:
    """One outcome, with its reward's standard deviation filled in. The MDP checks the probabilities."""
    form = "each outcome must be (probability, next_state, reward, terminated)"
    if not isinstance(outcome, (tuple, list)):
        raise TypeError(f"{form}, not {outcome!r}")
    if len(outcome) not in (4, 5):
        raise ValueError(f"{form}, not {outcome!r}")
    probability, next_state, reward, terminated, reward_sd = (*outcome, 0.0)[:5]
    probability = arguments.number("the probability", probability)
    if terminated not in (False, True):
        raise TypeError(f"terminated must be True or False, not {terminated!r}")
    if terminated and next_state is None:
        next_state = state
    if not 0 <= arguments.whole("the next state", next_state, -sys.maxsize) < n_states:
        if not terminated:
            raise ValueError(f"next state {next_state} does not exist; the states are 0 to {n_states - 1}")
        next_state = state
    if arguments.number("the reward's standard deviation", reward_sd) < 0:
        raise ValueError(f"the reward's standard deviation must not be negative, but is {reward_sd}")
    reward = arguments.number("the reward", reward)
    return probability, int(next_state), reward, bool(terminated), float(reward_sd)


def read_arrays(P: Any, R: Any, first: str) -> tuple[Transitions, int]:
    """The columns of `MDP.from_arrays`, and the number of states."""
    by_action = arguments.word("first", first, "action", "state") == "action"
    P, shape = read_layers("P", P)
    if len(shape) != 3 or shape[2] != shape[1 if by_action else 0] or 0 in shape:
        axes = "actions, states" if by_action else "states, actions"
        raise ValueError(f"with first={first!r}, P must have shape ({axes}, states), not {shape}")
    n_states, n_actions = shape[2], shape[0 if by_action else 1]
    R, given = read_layers("R", R)
    if given not in (shape, (n_states, n_actions), (n_states,)):
        raise ValueError(f"R must have shape {(n_states, n_actions)}, {(n_states,)} or {shape}, not {given}")

    layers = []
    for i, matrix in enumerate(P):
        row, after = matrix.nonzero()
        # A row of zeros gets an entry too, so that it is refused and not taken for a missing action.
        blank = np.setdiff1d(np.arange(shape[1]), row)
        row, after = np.append(row, blank), np.append(after, np.zeros_like(blank))
        state, action = (row, np.full_like(row, i)) if by_action else (np.full_like(row, i), row)
        reward = R[i][row, after] if given == shape else R[(state, action)[: R.ndim]]
        layers.append([state, action, np.ravel(matrix[row, after]), after, np.ravel(reward)])
    state, action, probability, after, reward = map(np.concatenate, zip(*layers, strict=True))
    probability, reward = arguments.numbers("P", probability), arguments.numbers("R", reward)

    pair = state * n_actions + action
    offered = ~np.isin(pair, pair[reward == -np.inf])
    if not offered.any() or (reward == np.inf).any():
        raise ValueError("R must be finite for at least one action, and -inf for any that is missing")
    leaves_or_pays = offered & (probability > 0) & ((after != state) | (reward != 0))
    absorbing = np.setdiff1d(state[offered], state[leaves_or_pays])
    columns = state, action, probability, after, reward, np.isin(after, absorbing), np.zeros(len(pair))
    order = offered.nonzero()[0][pair[offered].argsort(kind="stable")]
    return Transitions(*(column[order] for column in columns)), n_states


def read_layers(name: str, array: Any) -> tuple[Any, tuple[int, ...]]:
    """An array of numbers or a list of sparse matrices, and its shape."""
    if hasattr(array, "toarray"):  # one sparse matrix, such as R[s, a]
        array = array.toarray()
    if np.iterable(array) and any(hasattr(layer, "tocsr") for layer in array):
        layers = [x.tocsr() if hasattr(x, "tocsr") else arguments.numbers(name, x) for x in array]
        if len({layer.shape for layer in layers}) > 1:
            raise ValueError(f"{name} has matrices of different shapes")
        return layers, (len(layers), *layers[0].shape)
    array = arguments.numbers(name, array)
    return array, array.shape
