"""Seeded random numbers that are the same on every platform and every version of NumPy.

Each generator keeps its state in a list of one whole number. The masks make Python's unbounded
integers wrap as machine integers do, so the same lines give the same numbers when compiled.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple, Protocol

import numpy as np

from ._engine import arguments
from ._engine.backend import TWINS

MASK_64, MASK_32 = 2**64 - 1, 2**32 - 1
STRIDE = 0x9E3779B97F4A7C15  # what each draw adds to SplitMix64's state


class Generator(Protocol):
    """Anything that gives uniform numbers from 0 up to 1, such as `numpy.random.default_rng()`."""

    def random(self) -> float: ...


def mix(z: int) -> int:
    """Scramble 64 bits, so that neighbouring inputs give unrelated outputs."""
    z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & MASK_64
    z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & MASK_64
    return z ^ (z >> 31)


def integers(rng: Generator, n: int) -> int:
    """A whole number from 0 to n − 1."""
    if n < 1 or n != int(n):
        raise ValueError("n must be a whole number, at least 1")
    return int(n * rng.random())


def choice(rng: Generator, options: Any) -> Any:
    """One of the options, each as likely as the others."""
    if len(options) == 0:
        raise ValueError("there must be at least one option to choose from")
    return options[integers(rng, len(options))]


def normal(rng: Generator) -> float:
    """A standard normal draw, by Marsaglia's polar method."""
    while True:
        x, y = 2 * rng.random() - 1, 2 * rng.random() - 1
        square = x * x + y * y
        if 0 < square < 1:
            return x * math.sqrt(-2 * math.log(square) / square)


class SplitMix64(NamedTuple):
    state: list[int]
    integers, choice, normal = integers, choice, normal  # type: ignore[misc]

    def random(self) -> float:
        self.state[0] = z = (self.state[0] + STRIDE) & MASK_64
        return (mix(z) >> 11) * 2.0**-53


class Mulberry32(NamedTuple):
    state: list[int]
    integers, choice, normal = integers, choice, normal  # type: ignore[misc]

    def random(self) -> float:
        self.state[0] = z = (self.state[0] + 0x6D2B79F5) & MASK_32
        z = ((z ^ (z >> 15)) * (z | 1)) & MASK_32
        z ^= (z + (z ^ (z >> 7)) * (z | 61)) & MASK_32
        return (z ^ (z >> 14)) * 2.0**-32


def splitmix64(seed: int) -> SplitMix64:
    """The generator that every learner uses by default, and that compiled code can use.

    It has `.random()` for a number from 0 up to 1, `.integers(n)` for a whole number below `n`,
    `.choice(array)` for one of an array's entries, and `.normal()` for a standard normal draw.
    """
    state = seed_state(seed, MASK_64)
    state[0] = mix(state[0])
    return SplitMix64(state)


def in_blocks(seed: int) -> Generator:
    """The numbers of `splitmix64(seed)`, drawn ahead with an array for a state: quicker in plain Python."""

    def blocks(rng: Any) -> Iterator[list[float]]:
        while True:
            rng.state[0] = rng.state[0] + STRIDE * np.arange(512, dtype=np.uint64)
            yield rng.random().tolist()
            rng.state[0] = int(rng.state[0][-1])

    return SimpleNamespace(random=itertools.chain.from_iterable(blocks(splitmix64(seed))).__next__)


def mulberry32(seed: int) -> Mulberry32:
    """A generator common in JavaScript, for reproducing runs that were made with it."""
    return Mulberry32(seed_state(seed, MASK_32))


def seed_state(seed: int, most: int) -> list[int]:
    return [arguments.whole("seed", seed, most=most)]


def compiled_seed_state(seed: int, most: int) -> np.ndarray:
    if seed < 0 or seed % 1 or np.uint64(seed) > np.uint64(most):
        raise ValueError("seed must be a whole number from 0 up, within the generator's range")
    state = np.empty(1, np.uint64)
    state[0] = seed
    return state


TWINS[seed_state] = compiled_seed_state


def locate(u: float, cumulative: Sequence[float], first: int, last: int) -> int:
    """Turn a uniform `u` into an index from `first` to `last`, by bisecting cumulative probabilities."""
    while first < last:
        middle = (first + last) // 2
        if u < cumulative[middle]:
            last = middle
        else:
            first = middle + 1
    return first
