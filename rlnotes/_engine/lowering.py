"""Writing a reader's function as machine code, with a check wherever numba would differ from Python."""

import operator
from collections.abc import Callable
from functools import cached_property
from typing import Any

import llvmlite.ir
import numpy as np
from numba.core import analysis, cgutils, compiler_machinery, errors, ir, lowering, typed_passes, types

from . import faults

INT64 = llvmlite.ir.IntType(64)
FLAGGED = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}  # the processor reports these
DIVISIONS = operator.truediv, operator.floordiv, operator.mod, divmod
POWERS = operator.pow, pow
NUMBERS = types.Integer, types.Float, types.Boolean
PYTHONS_OWN = "shape", "size", "ndim", "item"  # what an array gives as Python's numbers


def check_for(function: Any, given: list, result: Any, numpys: bool) -> Callable | None:
    """The check that an operation on numbers needs. For NumPy's numbers, 1 / 0 is no error."""
    in_math, from_float = getattr(function, "__module__", "") == "math", isinstance(given[0], types.Float)
    if result == types.int64:
        if function in POWERS or function is operator.lshift:
            return faults.whole_power if function in POWERS else faults.shift
        if types.uint64 in given or (from_float and (in_math or function in (int, round))):
            return faults.conversion
    if isinstance(result, types.Float) and (in_math or (function in POWERS and not numpys)):
        return faults.math_range if in_math else faults.float_power
    if function is operator.invert and result == types.boolean and not numpys:
        return faults.inversion
    return faults.division if function in DIVISIONS and not numpys else None


def shared(builder: Any, name: str) -> Any:
    """One of the numbers that `jit` shares with running code."""
    return builder.module.globals.get(name) or llvmlite.ir.GlobalVariable(builder.module, INT64, name)


class Stoppable(lowering.Lower):
    """For Ctrl-C: each turn of a loop looks at `jit.stop`."""

    @cached_property
    def loop_heads(self) -> list:
        return [self.blocks[label] for label in analysis.compute_cfg_from_blocks(self.blocks).loops()]

    def pre_block(self, block: Any) -> None:
        if any(block is head for head in self.loop_heads):
            stop = self.builder.load_atomic(shared(self.builder, "rlnotes_stop"), "monotonic", 8)
            self.raise_if(cgutils.is_not_null(self.builder, stop), KeyboardInterrupt)
        super().pre_block(block)

    def raise_if(self, condition: Any, error: type, *message: str) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            self.return_exception(error, message)


class Checked(Stoppable):
    loc: Any  # where in the reader's code numba has come to

    def lower_inst(self, statement: Any) -> None:
        self.check_set(statement)
        if isinstance(statement, (ir.SetItem, ir.StaticSetItem)):
            self.check_index(statement.target, statement)
            self.check_store(statement.target, statement.value)
        super().lower_inst(statement)

    def lower_expr(self, kind: Any, expr: Any) -> Any:
        if expr.op in ("getitem", "static_getitem"):
            self.check_index(expr.value, expr)
        function, operands = self.operation(expr)
        if expr.op == "inplace_binop" and function is operator.add and self.holds(expr.lhs, types.List):
            self.check_store(*operands)
        if expr.op == "inplace_binop" and all(
            getattr(self.typeof(each.name), "ndim", 0) for each in operands
        ):
            return self.update_array(expr)
        result = super().lower_expr(kind, expr)
        if operands and all(self.holds(each, NUMBERS) for each in operands):
            self.check_arithmetic(function, operands, kind, result)
        return result

    def check_arithmetic(self, function: Any, operands: list, kind: Any, result: Any) -> None:
        if function in FLAGGED and kind == types.int64:
            flagged = getattr(self.builder, f"{FLAGGED[function]}_with_overflow")
            overflow = self.builder.extract_value(flagged(*self.load(operands, kind)), 1)
            self.raise_if(overflow, OverflowError, faults.TOO_LARGE)
        given = [types.unliteral(self.typeof(each.name)) for each in operands]
        if check := check_for(function, given, kind, any(each.name in self.numpys for each in operands)):
            self.check_floats(check, operands, kind, result)

    def check_set(self, statement: Any) -> None:
        """numba takes a variable with no value to be 0. So a flag follows the lack from copy to copy."""
        value = statement.value if isinstance(statement, ir.Assign) else statement
        for variable in getattr(value, "list_vars", list)():
            if flag := self.unset.get(variable.name):
                message = f"{variable.unversioned_name} was read before it was given a value"
                self.raise_if(self.builder.load(flag), UnboundLocalError, message)
        if isinstance(statement, ir.Assign) and (flag := self.unset.get(statement.target.name)):
            source = isinstance(value, ir.Var) and self.unset.get(value.name)
            self.builder.store(
                self.builder.load(source) if source else cgutils.bool_t(is_nothing(value, set())), flag
            )

    def update_array(self, expr: Any) -> Any:
        signature = self.fndesc.calltypes[expr]
        target, operand = signature.args
        safe = operand.copy(layout="A") if operand.layout == "F" else operand  # a copy is not in F order
        values = self.load([expr.lhs], target) + self.load([expr.rhs], operand)
        values[1] = self.context.compile_internal(
            self.builder, faults.safe_operand, safe(target, operand), values
        )
        update = self.context.get_function(expr.fn, signature.replace(args=(target, safe)))
        result = update(self.builder, values)
        self.decref(safe, values[1])
        return result

    def check_store(self, target: Any, value: Any) -> None:
        """numba would cut a float down to fit a list of whole numbers, and make a whole number of NaN."""
        container, kind = self.typeof(target.name), self.typeof(value.name)
        if isinstance(container, types.List):
            kind = kind.dtype if isinstance(kind, types.List) and kind != container.dtype else kind
            if self.context.typing_context.unify_pairs(container.dtype, kind) != container.dtype:
                raise errors.TypingError(f"Cannot unify {kind} with a list of {container.dtype}", self.loc)
        elif isinstance(kind, types.Float) and isinstance(getattr(container, "dtype", None), types.Integer):
            self.check_floats(faults.conversion, [value])

    def check_index(self, target: Any, access: Any) -> None:
        """numba's own bounds checks leave out masks and `.flat`."""
        if self.holds(target, types.NumpyFlatType):
            raise errors.TypingError("an index into .flat would not be checked", self.loc)
        if not (self.holds(target, types.Array) and isinstance(access.index, ir.Var)):
            return
        kind, index = self.typeof(access.index.name), self.loadvar(access.index.name)
        parts = [(kind, index)]
        if self.holds(access.index, types.BaseTuple):
            parts = list(zip(kind, cgutils.unpack_tuple(self.builder, index), strict=True))
        axis = 0
        for place, (kind, index) in enumerate(parts):
            is_mask = isinstance(kind, types.Array) and kind.dtype == types.boolean
            if is_mask:
                signature = types.none(self.typeof(target.name), types.intp, kind)
                values = self.loadvar(target.name), self.context.get_constant(types.intp, axis), index
                self.context.compile_internal(self.builder, faults.mask, signature, values)
            if kind == types.ellipsis:
                axis = place + 1 - len(parts)  # what follows counts from the last axis
            elif kind != types.none:
                axis += kind.ndim if is_mask else 1

    def check_floats(self, check: Callable, operands: list, kind: Any = None, result: Any = None) -> None:
        context, builder, floats = self.context, self.builder, types.UniTuple(types.float64, len(operands))
        if isinstance(kind, types.Number):
            result = context.cast(builder, result, kind, types.float64)
        else:
            result = context.get_constant(types.float64, 0)
        values = context.make_tuple(builder, floats, self.load(operands, types.float64)), result
        context.compile_internal(builder, check, types.none(floats, types.float64), values)

    def holds(self, variable: Any, kinds: Any) -> bool:
        return isinstance(self.typeof(variable.name), kinds)

    def load(self, variables: list, kind: Any) -> list:
        names = [each.name for each in variables]
        return [
            self.context.cast(self.builder, self.loadvar(name), self.typeof(name), kind) for name in names
        ]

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
    def unset(self) -> dict[str, Any]:
        """A flag for each variable that may have no value."""
        names = sorted(self.spread(set(), is_nothing))
        return {name: cgutils.alloca_once(self.builder, cgutils.bool_t) for name in names}

    @cached_property
    def numpys(self) -> set[str]:
        """The variables that may hold NumPy's numbers: numba's types do not tell them from Python's."""
        arrays = {name for name, kind in self.fndesc.typemap.items() if isinstance(kind, types.Array)}
        return self.spread(arrays, self.is_numpys)

    def spread(self, found: set[str], joins: Callable) -> set[str]:
        """Add each variable that is given a value which `joins` those found, until there is no other."""
        assignments = [each for block in self.blocks.values() for each in block.find_insts(ir.Assign)]
        while more := {each.target.name for each in assignments if joins(each.value, found)} - found:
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


def is_nothing(value: Any, found: set[str]) -> bool:
    if isinstance(value, ir.Var):
        return value.name in found
    return isinstance(value, ir.Expr) and value.op in ("null", "undef")


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class LowerStoppable(typed_passes.NativeLowering):
    _name, lowering_class = "rlnotes_stoppable", Stoppable


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class LowerChecked(typed_passes.NativeLowering):
    _name, lowering_class = "rlnotes_checked", Checked
