"""Arithmetic in a reader's compiled code gives what Python would, or else raises.

numba alone would let a whole number wrap round, and would treat every number as NumPy does, for which
1 / 0 is infinite. So each operation on single numbers is followed by a check.
"""

import math
import operator
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numba.core import cgutils, compiler_machinery, ir, lowering, typed_passes, types

TOO_LARGE = "a whole number outgrew the 64 bits that it has in compiled code: use a float, or keep it small"
FLAGGED = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}  # the processor reports these
DIVISIONS = operator.truediv, operator.floordiv, operator.mod, divmod
POWERS = operator.pow, pow
PYTHONS_OWN = "shape", "size", "ndim", "item"  # what an array gives as Python's numbers


def check_divisor(operands: tuple, result: float) -> None:
    if operands[1] == 0:
        raise ZeroDivisionError("division by zero; if infinity is meant, write np.divide(a, b)")


def check_power(operands: tuple, result: float) -> None:
    if operands[1] < 0:  # numba takes 2 ** -1 to be 0
        raise ValueError("in compiled code a negative power needs a float: write 2.0 ** -n, not 2 ** -n")
    if abs(operands[0]) ** operands[1] > 2.0**53:  # numba 0.61 works it out in floats
        raise OverflowError("in compiled code a whole power is exact only up to 2**53: use a float, or <<")


def check_shift(operands: tuple, result: float) -> None:
    if operands[0] * 2.0 ** operands[1] != result:
        raise OverflowError(TOO_LARGE)


def check_rounding(operands: tuple, result: float) -> None:
    if math.isnan(operands[0]):
        raise ValueError("cannot convert float NaN to integer")
    if abs(operands[0]) >= 2.0**63:
        raise OverflowError(TOO_LARGE)


def check_sign(operands: tuple, result: float) -> None:
    if max(operands) >= 2.0**63:
        raise OverflowError(TOO_LARGE)


def check_finite(operands: tuple, result: float) -> None:
    """The rule of Python's `math`: no NaN from numbers, and no infinity from finite ones."""
    if not math.isfinite(result):
        if result == math.inf and math.isfinite(sum(operands)):
            raise OverflowError("math range error")
        if math.isfinite(sum(operands)) or (math.isnan(result) and not math.isnan(sum(operands))):
            raise ValueError("math domain error")


def refuse_inverting(operands: tuple, result: float) -> None:
    raise TypeError("~ makes -2 of Python's True and -1 of False: write `not` in its place")


def check_for(function: Any, given: list, result: Any, numpys: bool) -> Callable | None:
    """The check that an operation needs, from the types that it takes and gives."""
    in_math = getattr(function, "__module__", "") == "math"
    if result == types.int64:
        if function in POWERS or function is operator.lshift:
            return check_power if function in POWERS else check_shift
        if isinstance(given[0], types.Float) and (in_math or function in (int, round)):
            return check_rounding
        if types.uint64 in given:
            return check_sign
    if isinstance(result, types.Float) and (in_math or (function in POWERS and not numpys)):
        return check_finite
    if function is operator.invert and result == types.boolean and not numpys:
        return refuse_inverting
    return check_divisor if function in DIVISIONS and not numpys else None


class Checked(lowering.Lower):
    """numba's writer of machine code, with the checks added."""

    def lower_expr(self, kind: Any, expr: Any) -> Any:
        result = super().lower_expr(kind, expr)
        function, operands = self.operation(expr)
        given = [types.unliteral(self.typeof(each.name)) for each in operands]
        if not given or not all(
            isinstance(each, (types.Integer, types.Float, types.Boolean)) for each in given
        ):
            return result
        context, builder, gives = self.context, self.builder, self.fndesc.calltypes[expr].return_type

        def values(to: Any) -> list:
            return [context.cast(builder, self.loadvar(x.name), self.typeof(x.name), to) for x in operands]

        if function in FLAGGED and gives == types.int64:
            flagged = getattr(builder, f"{FLAGGED[function]}_with_overflow")(*values(types.int64))
            with cgutils.if_unlikely(builder, builder.extract_value(flagged, 1)):
                self.return_exception(OverflowError, (TOO_LARGE,))
        if check := check_for(function, given, gives, any(x.name in self.numpys for x in operands)):
            floats = types.UniTuple(types.float64, len(operands))
            outcome = context.get_constant(types.float64, 0)
            if isinstance(gives, types.Number):
                outcome = context.cast(builder, result, kind, types.float64)
            taken = context.make_tuple(builder, floats, values(types.float64)), outcome
            context.compile_internal(builder, check, types.none(floats, types.float64), taken)
        return result

    def operation(self, expr: Any) -> tuple[Any, list]:
        """The Python function that an expression applies, and the variables that it applies it to."""
        if expr.op in ("binop", "inplace_binop"):
            return expr.fn if expr.op == "binop" else expr.immutable_fn, [expr.lhs, expr.rhs]
        if expr.op == "unary":
            return expr.fn, [expr.value]
        if expr.op == "call":
            function = getattr(self.typeof(expr.func.name), "typing_key", None)
            if getattr(function, "__module__", "") in ("builtins", "math"):
                return function, list(expr.args)
        return None, []

    @cached_property
    def numpys(self) -> set[str]:
        """The variables that may hold NumPy's numbers: numba's types do not tell them from Python's."""
        found = {name for name, kind in self.fndesc.typemap.items() if isinstance(kind, types.Array)}
        assignments = [each for block in self.blocks.values() for each in block.find_insts(ir.Assign)]
        while more := {each.target.name for each in assignments if self.is_numpys(each.value, found)} - found:
            found |= more
        return found

    def is_numpys(self, value: Any, found: set[str]) -> bool:
        if isinstance(value, (ir.Global, ir.FreeVar)):
            return value.value is np or isinstance(value.value, np.generic)
        if not isinstance(value, ir.Expr):
            return isinstance(value, ir.Var) and value.name in found
        if value.op == "call" and self.operation(value)[0] not in (abs, max, min, sum):
            return value.func.name in found
        if value.op in ("getattr", "getitem", "static_getitem"):
            return value.value.name in found and not (value.op == "getattr" and value.attr in PYTHONS_OWN)
        return any(each.name in found for each in value.list_vars())


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class CheckedLowering(typed_passes.NativeLowering):
    _name, lowering_class = "rlnotes_checked_lowering", Checked
