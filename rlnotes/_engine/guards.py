"""What is added to a function as numba compiles it, so that it does what Python would or else raises."""

import dis
from collections.abc import Callable
from typing import Any

import llvmlite.ir
import numpy as np
from numba.core import analysis, cgutils, compiler_machinery, imputils, ir, ir_utils, types, untyped_passes
from numba.extending import intrinsic, register_jitable

INT64 = llvmlite.ir.IntType(64)
DTYPES = {int: np.int64, float: np.float64, bool: np.bool_}


def shared(builder: Any, name: str) -> Any:
    return builder.module.globals.get(name) or llvmlite.ir.GlobalVariable(builder.module, INT64, name)


@intrinsic
def obey_stop(typing_context: Any) -> Any:
    """Raise KeyboardInterrupt if `jit.stop` is set."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        flag = builder.load_atomic(shared(builder, "rlnotes_stop"), "monotonic", 8)
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, flag)):
            context.call_conv.return_user_exc(builder, KeyboardInterrupt, ())

    return types.none(), generate


def safe_operand(target: Any, operand: Any) -> Any:
    """For `target += operand`, where numba would read past the operand's end, or what it has just written."""
    for axis in range(1, operand.ndim + 1):
        if axis > target.ndim or operand.shape[-axis] not in (1, target.shape[-axis]):
            raise ValueError("an array was updated in place, as by +=, with one whose shape does not fit")
    reach = 0
    for length, stride in zip(target.shape + operand.shape, target.strides + operand.strides):  # noqa: B905
        reach += length * abs(stride)
    return operand.copy() if abs(np.int64(target.ctypes.data - operand.ctypes.data)) < reach else operand


@intrinsic
def guard_update(typing_context: Any, target: Any, operand: Any) -> Any:
    """`safe_operand` if both are arrays, and otherwise the operand, at no cost."""
    applies = isinstance(target, types.Array) and isinstance(operand, types.Array) and operand.ndim > 0
    result = operand.copy(layout="A") if applies and operand.layout == "F" else operand  # a copy is not F

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if applies:
            return context.compile_internal(builder, safe_operand, signature, values)
        return imputils.impl_ret_borrowed(context, builder, result, values[1])

    return result(target, operand), generate


@register_jitable(forceinline=True)
def refuse_unset(is_set: bool, name: str) -> None:
    if not is_set:  # numba would take it to be 0
        raise UnboundLocalError("a variable was read before it was given a value", name)


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class AddGuards(compiler_machinery.FunctionPass):
    """Step in where numba would quietly differ from Python, and for Ctrl-C call `obey_stop` in loops."""

    _name = "rlnotes_add_guards"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks
        loops, entry = analysis.compute_cfg_from_blocks(blocks).loops(), blocks[min(blocks)]
        flags = {name: entry.scope.make_temp(entry.loc) for name in maybe_unset(state.func_ir)}
        for label, block in blocks.items():
            body = [setting(flag, False) for flag in flags.values() if block is entry]
            body += call_in(block, obey_stop) if label in loops else []
            for statement in block.body:
                written = statement.target if isinstance(statement, ir.Assign) else None
                value = statement.value if written else statement
                read = [value] if isinstance(value, ir.Var) else getattr(value, "list_vars", list)()
                for name in flags.keys() & {variable.name for variable in read}:
                    body.append(naming := setting(block.scope.make_temp(block.loc), name))
                    body += call_in(block, refuse_unset, flags[name], naming.target)
                if getattr(value, "op", None) == "inplace_binop":
                    body += call_in(block, guard_update, value.lhs, value.rhs)
                    value.rhs = body[-1].target
                body.append(statement)
                if written and written.name in flags:
                    body.append(setting(flags[written.name], True))
            block.body = body
            name_dtypes(block)
        state.func_ir._definitions = ir_utils.build_definitions(blocks)
        return True


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class Inline(untyped_passes.InlineClosureLikes):
    """numba's pass, less its short cut for `np.array([... for ...])`, which fails on `zip` or `enumerate`."""

    _name = "rlnotes_inline"

    def run_pass(self, state: Any) -> bool:
        declared, state.return_type = state.return_type, types.pyobject  # this leaves it for `range` alone
        super().run_pass(state)
        state.return_type = declared
        return True


def maybe_unset(function: Any) -> list[str]:
    """The variables that some path reads before it has given them a value."""
    blocks, code = function.blocks, function.func_id.code
    uses, unset = analysis.compute_use_defs(blocks), {min(blocks): set(code.co_varnames)}
    waiting = [*unset]
    while waiting:
        label = waiting.pop()
        for after in blocks[label].terminator.get_targets():
            if more := unset[label] - uses.defmap[label] - unset.setdefault(after, set()):
                unset[after] |= more
                waiting.append(after)
    # From Python 3.12, a comprehension reads its variable's outer value, set or not, to put it back later.
    saved = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_FAST_AND_CLEAR"}
    return sorted({name for label, names in unset.items() for name in names & uses.usemap[label]} - saved)


def name_dtypes(block: Any) -> None:
    """Let `np.zeros(n, dtype=int)` compile: numba knows only NumPy's names for types."""
    assignments = block.find_insts(ir.Assign)
    loaded = {each.target: each.value for each in assignments if isinstance(each.value, ir.Global)}
    for call in block.find_exprs("call"):
        if getattr(loaded.get(call.func), "value", None) is not isinstance:
            for variable in loaded.keys() & {*call.args, *dict(call.kws).values()}:
                if isinstance(kind := loaded[variable].value, type):
                    loaded[variable].value = DTYPES.get(kind, kind)


def setting(variable: Any, constant: Any) -> Any:
    return ir.Assign(ir.Const(constant, variable.loc), variable, variable.loc)


def call_in(block: Any, function: Callable, *variables: Any) -> list:
    """The statements that call a function."""
    loc = block.loc
    name, result = block.scope.make_temp(loc), block.scope.make_temp(loc)
    load, call = ir.Global(function.__name__, function, loc), ir.Expr.call(name, variables, (), loc)
    return [ir.Assign(load, name, loc), ir.Assign(call, result, loc)]
