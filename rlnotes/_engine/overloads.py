"""Built-in functions that learners often call, and that numba lacks."""

from collections.abc import Callable
from typing import Any

from numba.core import types
from numba.extending import overload


@overload(reversed)
def compile_reversed(items: Any) -> Callable:
    """Returns are summed backwards, so every Monte Carlo learner wants this."""

    def of_range(items: Any) -> range:
        last = items.start + (len(items) - 1) * items.step
        return range(last, items.start - items.step, -items.step)

    def of_sequence(items: Any) -> Any:
        return items[::-1]

    return of_range if isinstance(items, types.RangeType) else of_sequence


@overload(float)
def compile_float(truth: Any) -> Callable | None:
    """For a reward such as `float(arrived)`."""

    def of_truth(truth: Any) -> float:
        return 1.0 if truth else 0.0

    return of_truth if isinstance(truth, types.Boolean) else None


@overload(any)
def compile_any(items: Any) -> Callable:
    def of_items(items: Any) -> bool:
        return len([item for item in items if item]) > 0

    return of_items


@overload(all)
def compile_all(items: Any) -> Callable:
    def of_items(items: Any) -> bool:
        return len([item for item in items if not item]) == 0

    return of_items
