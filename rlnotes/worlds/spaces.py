"""Numbering the members of a finite Gymnasium space from 0, so that they can index a table."""

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces


class Numbering(NamedTuple):
    size: int
    number: Callable[[Any], int]
    """A member's number. Raises LookupError, TypeError or ValueError for anything outside the space."""
    member: Callable[[int], Any]


def numbering(name: str, space: Any) -> Numbering:
    """Count through a space in C order: its last part changes fastest."""
    match space:
        case spaces.Discrete():
            return interval(int(space.start), int(space.start + space.n - 1))
        case spaces.Tuple():
            return product([numbering(name, part) for part in space.spaces])
        case spaces.Dict():
            values = product([numbering(name, part) for part in space.values()])
            return Numbering(
                values.size,
                lambda member: values.number([member[key] for key in space]),
                lambda number: dict(zip(space, values.member(number), strict=True)),
            )
        case spaces.MultiDiscrete():
            return arrays(space, space.start, space.start + space.nvec - 1)
        case spaces.MultiBinary():
            return arrays(space, np.zeros(space.shape), np.ones(space.shape))
        case spaces.Box() if not is_continuous(space) and space.is_bounded():
            return arrays(space, space.low, space.high)

    advice = "use Discrete, MultiDiscrete, MultiBinary, a bounded Box of integers, or a Tuple or Dict of them"
    if is_continuous(space):
        kind = "Action" if "action" in name else "Observation"
        advice = f"cut it into bins with gymnasium.wrappers.Discretize{kind}"
        if not space.is_bounded():
            advice = f"clip it to a finite Box with gymnasium.wrappers.Transform{kind}, then {advice}"
    raise ValueError(f"{name} is {type(space).__name__}, which a table cannot hold; {advice}")


def is_continuous(space: Any) -> bool:
    return isinstance(space, spaces.Box) and np.issubdtype(space.dtype, np.floating)


def interval(low: int, high: int) -> Numbering:
    def number(member: Any) -> int:
        if not low <= operator.index(member) <= high:
            raise ValueError(f"{member} is not from {low} to {high}")
        return int(member) - low

    return Numbering(high - low + 1, number, lambda number: low + number)


def product(parts: list[Numbering]) -> Numbering:
    sizes = [part.size for part in parts]

    def number(member: Any) -> int:
        digits = [part.number(x) for part, x in zip(parts, member, strict=True)]
        return int(np.ravel_multi_index(digits, sizes))

    def member(number: int) -> tuple:
        digits = np.unravel_index(number, sizes)
        return tuple(part.member(int(digit)) for part, digit in zip(parts, digits, strict=True))

    return Numbering(math.prod(sizes), number, member)


def arrays(space: Any, low: np.ndarray, high: np.ndarray) -> Numbering:
    flat = product([interval(int(a), int(b)) for a, b in zip(low.flat, high.flat, strict=True)])
    return Numbering(
        flat.size,
        lambda member: flat.number(np.ravel(member).tolist()),
        lambda number: np.array(flat.member(number), space.dtype).reshape(space.shape),
    )
