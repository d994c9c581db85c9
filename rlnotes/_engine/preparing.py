"""Letting more everyday Python compile: built-ins that numba lacks, and a pass before it works out types."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import compiler_machinery, ir, types, untyped_passes
from numba.extending import overload

DTYPES = {int: np.int64, float: np.float64, bool: np.bool_}
# numba's short cut for np.array([... for ...]) fails on a loop over any of these.
UNSIZED = {"zip", "enumerate", "set", "items", "keys", "values"}


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class Prepare(untyped_passes.InlineClosureLikes):
    _name = "rlnotes_prepare"

    def run_pass(self, state: Any) -> bool:
        declared = state.return_type
        if UNSIZED & set(state.func_id.code.co_names):
            state.return_type = types.pyobject  # told to expect no types, numba leaves out that short cut
        super().run_pass(state)
        state.return_type = declared
        for block in state.func_ir.blocks.values():
            name_dtypes(block)
        return True


def name_dtypes(block: Any) -> None:
    """Let `np.zeros(n, dtype=int)` compile: numba knows only NumPy's names for types."""
    assignments = block.find_insts(ir.Assign)
    loaded = {each.target: each.value for each in assignments if isinstance(each.value, ir.Global)}
    for call in block.find_exprs("call"):
        if getattr(loaded.get(call.func), "value", None) is not isinstance:
            for variable in loaded.keys() & {*call.args, *dict(call.kws).values()}:
                if isinstance(kind := loaded[variable].value, type):
                    loaded[variable].value = DTYPES.get(kind, kind)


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
