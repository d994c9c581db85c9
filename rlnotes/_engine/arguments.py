"""Checks on what callers pass in. A wrong type raises TypeError and a wrong value ValueError."""

import math
from collections.abc import Callable, Sequence
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

MEMORY_LIMIT = 4 * 2**30  # bytes that one call may ask for
TOLERANCE = 1e-6  # how far probabilities may miss a total of 1; float32 tables miss by about 1e-7
ROUNDING = 1e-12  # how far below 0 a probability may fall, as 1 - 0.8 - 0.2 does


def number(name: str, value: Any) -> float:
    """A finite number."""
    if isinstance(value, bool) or not isinstance(value, (float, int, Real)):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    try:
        if math.isfinite(value):
            return float(value)
    except OverflowError:
        raise ValueError(f"{name} is too large for a float") from None
    raise ValueError(f"{name} must be finite, not {value}")


def fraction(name: str, value: Any) -> float:
    """A number from 0 to 1."""
    if not 0 <= number(name, value) <= 1:
        raise ValueError(f"{name} must be between 0 and 1, not {value}")
    return float(value)


def whole(name: str, value: Any, least: int = 0, most: float = math.inf) -> int:
    """A whole number from `least` to `most`."""
    if isinstance(value, bool) or not isinstance(value, (int, Integral)):
        raise TypeError(f"{name} must be a whole number (an int), not {value!r}")
    if int(value) < least:
        raise ValueError(f"{name} must be at least {least:,}, not {value}")
    if int(value) > most:
        raise ValueError(f"{name} must be at most {most:,}, not {value}")
    return int(value)


class Batch(NamedTuple):
    """Given as `seed`, this asks a `batched` learner for the stacked fields of all these seeds."""

    seeds: Sequence[int]


def seeds_of(seed: Any) -> Sequence[int]:
    """The seeds of a batch, or the one seed, checked."""
    return seed.seeds if isinstance(seed, Batch) else [whole("seed", seed, most=2**64 - 1)]


def flag(name: str, value: Any) -> bool:
    """True or False."""
    if not isinstance(value, (bool, np.bool_)):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def word(name: str, value: Any, *words: str) -> str:
    """One of a setting's words."""
    if not isinstance(value, str) or value not in words:
        error = ValueError if isinstance(value, str) else TypeError
        raise error(f"{name} must be {' or '.join(map(repr, words))}, not {value!r}")
    return value


def generator(name: str, value: Any) -> Any:
    """A source of random numbers."""
    if not hasattr(value, "random"):
        raise TypeError(
            f"{name} must have a .random() method, as np.random.default_rng(0) has, not be {value!r}"
        )
    return value


def numbers(name: str, values: Any, truths: bool = False) -> np.ndarray:
    """An array of floats with no NaN in it. With `truths`, True and False count as 1 and 0."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} has rows of different lengths") from None
    if array.dtype.kind not in ("biuf" if truths else "iuf"):
        raise TypeError(f"{name} must hold only numbers, but this {type(values).__name__} does not")
    if np.isnan(array).any():
        raise ValueError(f"{name} holds NaN")
    return array.astype(float, copy=False)


def policy_table(policy: Any, offered: np.ndarray) -> np.ndarray:
    """Action probabilities for each state, from such a table or from one action for each state."""
    table = numbers("policy", policy)
    n_states, n_actions = offered.shape
    acts = offered.max(axis=1)  # what a policy says of a state with no action is never used
    if table.shape == (n_states,):
        if (wrong := acts & ~np.isin(table, range(n_actions))).any():
            state = wrong.argmax()
            raise ValueError(
                f"policy takes action {table[state]:g} in state {state}, but actions are 0 to {n_actions - 1}"
            )
        table = table[:, None] == np.arange(n_actions)
    elif table.shape != offered.shape:
        raise ValueError(
            f"policy must have shape {offered.shape} (probabilities) or ({n_states},) (actions), "
            f"not {table.shape}"
        )
    table = np.where(acts[:, None], table, 0.0)
    if (wrong := table < -ROUNDING).any():
        raise ValueError(
            f"policy has a negative probability in state {wrong.any(axis=1).argmax()}; "
            "if this is a table of values, pass rl.greedy(Q)"
        )
    table = table.clip(0)
    if (wrong := (table > 0) & ~offered).any():
        state, action = np.argwhere(wrong)[0]
        raise ValueError(f"policy takes action {action} in state {state}, which does not offer it")
    totals = table.sum(axis=1)
    if (wrong := acts & (np.abs(totals - 1) > TOLERANCE)).any():
        state = wrong.argmax()
        raise ValueError(f"policy's probabilities in state {state} total {totals[state]:g}, not 1")
    return table / np.where(acts, totals, 1)[:, None]


def convert(item: Any, change: Callable[[Any], Any]) -> Any:
    """`item` with each thing in it changed, however deep in tuples."""
    if isinstance(item, tuple):
        return getattr(item, "_make", tuple)(convert(part, change) for part in item)
    return change(item)


def fits_in_memory(what: str, size: int) -> None:
    """Refuse a request of `size` bytes before any of it is allocated."""
    if size > MEMORY_LIMIT:
        need, limit = size // 2**20, MEMORY_LIMIT // 2**20
        raise ValueError(f"{what} would need {need:,} MiB of memory, and the limit is {limit:,} MiB")
