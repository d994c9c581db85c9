"""Many seeds at once: how a learner is asked for them, and how its results are stacked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from . import arguments, progress
from .arguments import Batch, seeds_of

F = TypeVar("F", bound=Callable)
USUAL = {"Q": float, "V": float, "returns": float, "steps": None}  # the fields that summaries read


def batched(learner: F) -> F:
    """Mark a learner as one that takes a `Batch` for its seed."""
    learner.batched = learner  # type: ignore[attr-defined]
    return learner


def is_batched(learner: Any) -> bool:
    # functools.wraps copies the mark to a wrapper, which would not know what to do with a batch.
    return callable(learner) and getattr(learner, "batched", None) is learner


@dataclass(frozen=True)
class Blank:
    """Stands for an array that is written before it is read, so each seed can skip copying it."""

    length: int
    dtype: type


def fields_of(result: Any) -> dict[str, Any]:
    """The fields of a named tuple, or the attributes of another result that has `.returns`."""
    if isinstance(result, tuple) and hasattr(result, "_fields"):
        return dict(zip(result._fields, result, strict=True))
    if not hasattr(result, "returns"):
        raise TypeError(
            f"learner must give a named tuple, such as rl.Run(Q, returns, steps), not {type(result).__name__}"
        )
    names = [*USUAL, *getattr(result, "__dict__", ())]
    return {name: getattr(result, name) for name in names if name[0] != "_" and hasattr(result, name)}


class Stack:
    """One array for each field of a learner's results, with a row for each seed."""

    def __init__(self, seeds: Sequence[int]) -> None:
        self.seeds = seeds
        self.fields: dict[str, np.ndarray] = {}

    def put(self, k: int, result: Any) -> None:
        """Keep the result of the k-th seed. The first to arrive sets each field's size."""
        rows = {name: as_row(value, USUAL.get(name)) for name, value in fields_of(result).items()}
        if not self.fields:
            n = len(self.seeds)
            arguments.fits_in_memory(f"the results of {n:,} seeds", n * sum(x.nbytes for x in rows.values()))
            self.fields = {name: np.empty((n, *row.shape), row.dtype) for name, row in rows.items()}
        if rows.keys() != self.fields.keys():
            raise ValueError(f"seed {self.seeds[k]} gave the fields {[*rows]} in place of {[*self.fields]}")
        for name, row in rows.items():
            column = self.fields[name]
            if row.shape != column.shape[1:] or row.dtype != column.dtype:
                column = self.fields[name] = self.widened(name, row, k)
            column[k] = row[()]

    def widened(self, name: str, row: np.ndarray, k: int) -> np.ndarray:
        """The field, able to hold a row of another type or size."""
        column = self.fields[name]
        if row.shape == column.shape[1:]:
            return column.astype(np.result_type(column, row), copy=False)
        if name in USUAL:
            raise ValueError(
                f"learner must give {name} of one size, but seed {self.seeds[k]} gave shape "
                f"{row.shape} in place of {column.shape[1:]}"
            )
        return column if column.shape[1:] == () and column.dtype == object else np.fromiter(column, object)


def as_row(value: Any, dtype: Any) -> np.ndarray:
    """Numbers as an array, and anything else as one object."""
    try:
        if (row := np.asarray(value, dtype)).dtype.kind in "biufc":
            return row
    except (TypeError, ValueError):
        pass  # not numbers, or rows of different lengths
    return np.fromiter([value], object).reshape(())


def run_plain(run: Callable[[int, Callable], Any], seed: int | Batch, episodes: int | None) -> Any:
    """`run(seed, report)`, or its stacked fields for a batch. It may `report` how many episodes are over."""
    seeds, each = seeds_of(seed), episodes or 1
    stack, done = Stack(seeds), 0
    with progress.reporting(len(seeds), episodes) as report:
        for k, one in enumerate(seeds):
            result = run(one, lambda over: report(done + min(over, each)))
            if not isinstance(seed, Batch):
                return result
            stack.put(k, result)
            report(done := done + each)
    return stack.fields
