"""How numba is called, and what it has to be taught: methods, progress and a damaged cache."""

import contextlib
import functools
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

import llvmlite.binding
import numba
import numpy as np
from numba.core import caching, cgutils, compiler, typed_passes, types, untyped_passes
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate
from numba.extending import infer_getattr, intrinsic, lower_builtin, register_jitable

from .lowering import INT64, LowerChecked, LowerStoppable, shared
from .preparing import Prepare

# Running code and its caller share these. Code finds them by name, so that it can be kept on disk.
stop, episodes_done = np.zeros(1, np.int64), np.zeros(1, np.int64)
llvmlite.binding.add_symbol("rlnotes_stop", stop.ctypes.data)
llvmlite.binding.add_symbol("rlnotes_episodes_done", episodes_done.ctypes.data)
CACHE_SECONDS = 30 * 24 * 3600
COUNT_EVERY = 1024  # episodes: cores that often write to one place slow each other

failures: dict[tuple, Exception] = {}  # by function and types of arguments, innermost first
type_of = numba.typeof
NumbaWarning = numba.NumbaWarning


def thread_count() -> int:
    """Every core that this process may use, or NUMBA_NUM_THREADS if that is set."""
    return numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]


class Cache(caching.FunctionCache):
    """numba's disk cache, where a damaged file or a full disk costs only the time to compile again."""

    def load_overload(self, *key: Any) -> Any:
        try:
            return super().load_overload(*key)
        except Exception:  # unpickling a damaged file can raise anything
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *entry: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(*entry)
            for file in Path(self.cache_path).glob("*.nb[ci]"):  # each edit of a function leaves some
                if time.time() - file.stat().st_mtime > CACHE_SECONDS:
                    file.unlink()


@functools.cache
def cached(function: Callable, **options: Any) -> Any:
    """`function` compiled, and kept on disk if there is a folder to write to."""
    dispatcher: Any = numba.njit(function, nogil=True, error_model="numpy", **options)
    with contextlib.suppress(RuntimeError):  # neither the package's folder nor the user's cache is writable
        dispatcher._cache = Cache(function)
    return dispatcher


def register(function: Callable, *, bounds: bool, allocates: bool, whose: str) -> None:
    """Let compiled code call `function`. Never use inline="always" here: it changes the results."""
    register_jitable(
        boundscheck=bounds,
        _nrt=allocates,  # reference counting, which is the largest cost in a tight loop
        pipeline_class={"reader": ReadersCompiler, "learner": LearnersCompiler}.get(whose, Compiler),
        forceinline=True,
        error_model="numpy",
        no_cfunc_wrapper=True,
    )(function)


@intrinsic
def count_episode(typing_context: Any, over: Any) -> Any:
    """Note in `episodes_done` that one more episode is over, which makes `over` in this run."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        every = INT64(COUNT_EVERY)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.urem(values[0], every))):
            builder.atomic_rmw("add", shared(builder, "rlnotes_episodes_done"), every, "monotonic")

    return types.none(types.int64), generate


@intrinsic
def borrow(typing_context: Any, array: Any) -> Any:
    """An array that the caller keeps alive, so that compiled code need not count references to it."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        view = context.make_array(array)(context, builder, values[0])
        view.meminfo = cgutils.get_null_value(view.meminfo.type)
        return view._getvalue()

    return array(array), generate


class Compiler(compiler.Compiler):
    """numba's compiler, which also notes each failure before numba buries it in those of the callers."""

    replaced: ClassVar[dict] = {}  # passes of numba's, and ours that take their place

    def compile_extra(self, function: Callable) -> Any:
        call = function, tuple(self.state.args)
        if call not in failures:  # numba tries again and again, at every level of a chain of calls
            try:
                return super().compile_extra(function)
            except Exception as error:
                failures[call] = error
        # Only this kind of error gets the caller's line.
        raise numba.TypingError(str(failures[call])[:1000])

    def define_pipelines(self) -> list:
        [passes] = super().define_pipelines()
        passes.passes = [(self.replaced.get(each, each), name) for each, name in passes.passes]
        passes.finalize()
        return [passes]


class LearnersCompiler(Compiler):
    replaced: ClassVar = {typed_passes.NativeLowering: LowerStoppable}


class ReadersCompiler(Compiler):
    replaced: ClassVar = {
        typed_passes.NativeLowering: LowerChecked,
        untyped_passes.InlineClosureLikes: Prepare,
    }


@infer_getattr
class Methods(AttributeTemplate):
    """Lets compiled code call the methods that a named tuple's class lists in `_compiled_methods`."""

    key = types.BaseNamedTuple

    def generic_resolve(self, record: Any, name: str) -> Any:  # type: ignore[override]
        method = getattr(record.instance_class, "_compiled_methods", {}).get(name)
        return method and types.BoundFunction(call_template(method, self.context), record)


@functools.cache
def call_template(method: Callable, typing_context: Any) -> type:
    """Tell numba that `record.method(...)` means `method(record, ...)`."""
    typing_context.refresh()
    function = typing_context.resolve_value_type(method)

    @lower_builtin(call := object(), types.VarArg(types.Any))
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        target = context.get_function(function, signature)
        context.add_linking_libs(getattr(target, "libs", ()))
        return target(builder, values)

    class Call(AbstractTemplate):
        key = call
        this: Any  # the record's type, which numba fills in

        def generic(self, args: tuple, keywords: dict) -> Any:
            return function.get_call_type(self.context, (self.this, *args), keywords).as_method()

    return Call
