"""Make copies of plain functions that numba can compile, together with all that they use.

numba freezes the globals of a function, and never notices when they change. So each copy is named
by a fingerprint of its code, helpers and constants, and any change leads to a new copy.
"""

import collections
import dis
import functools
import hashlib
import inspect
import random
import re
import sysconfig
import typing
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from . import jit
from .backend import TWINS
from .batches import is_batched

TRUSTED = ("rlnotes.learners.", "rlnotes.rng", "rlnotes.worlds.simulator")  # their indices are in range
LIBRARY = re.compile(rf"(site|dist)-packages|^<frozen|^{re.escape(sysconfig.get_path('stdlib'))}")
OWN_PACKAGES = {"rlnotes"}  # and that of each compiled function, in case the reader's code is installed too
COPIES: dict[Any, FunctionType] = {}
UNSEEDED = object()  # in place of a global generator, since numba would quietly use another of its own


def original(value: Any) -> Any:
    """What compiled code runs in place of `value`, which is usually `value` itself."""
    if is_batched(value):
        value = getattr(value, "__wrapped__", value)
    if type(value).__module__.startswith("numba."):
        value = getattr(value, "py_func", value)
    return TWINS.get(value, value) if isinstance(value, FunctionType) else value


def is_helper(value: Any) -> bool:
    """Whether this is a function of the reader's or of ours. A library's is left to numba."""
    if not isinstance(value, FunctionType):
        return False
    installed = LIBRARY.search(value.__code__.co_filename)
    return not installed or package_of(value) in OWN_PACKAGES


def package_of(function: Any) -> str:
    return str(function.__globals__.get("__name__")).partition(".")[0]


def is_record(value: Any) -> bool:
    """Whether this is a class of named tuples."""
    return isinstance(value, type) and issubclass(value, tuple) and hasattr(value, "_fields")


def methods(record: type) -> dict[str, FunctionType]:
    members: Any = collections.ChainMap(*map(vars, record.__mro__[:-2]))  # type: ignore[arg-type]
    return {name: value for name, value in members.items() if name[:2] != "__" and is_helper(value)}


@functools.cache
def dotted_names(code: CodeType) -> list[list[str]]:
    """Each name from outside that the code reads, with the attributes that follow it."""
    names, in_name = [], False
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
            names.append([step.argval])
            in_name = True
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and in_name:
            names[-1].append(step.argval)
        elif step.opname != "EXTENDED_ARG":
            in_name = False
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return names + [name for constant in inner for name in dotted_names(constant)]


def outside(function: FunctionType) -> collections.ChainMap:
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return collections.ChainMap({name: cell.cell_contents for name, cell in cells}, function.__globals__)


def uses(function: FunctionType) -> dict[tuple[str, ...], Any]:
    """The helpers and constants that a function reads, by their paths through modules."""
    found, names = {}, outside(function)
    for first, *rest in dotted_names(function.__code__):
        if first in names:
            path, value = [first], names[first]
            while rest and isinstance(value, ModuleType) and hasattr(value, rest[0]):
                path.append(rest.pop(0))
                value = getattr(value, path[-1])
            found[tuple(path)] = value
    return found


def options(function: FunctionType) -> dict[str, Any]:
    """A reader's function gets every safeguard. Ours do without those that they cannot need."""
    if package_of(function) != "rlnotes":
        return {"bounds": True, "allocates": True, "whose": "reader"}
    module, result = function.__globals__["__name__"], function.__annotations__.get("return")
    return {
        "bounds": not module.startswith(TRUSTED),
        "allocates": not set(typing.get_args(result) or [result]) <= {int, float, bool, None},
        "whose": "learner" if module.startswith("rlnotes.learners.") else "package",
    }


def facts(value: Any, seen: dict) -> Any:
    """All that compiled code could depend on in `value`. Line numbers are left out."""
    value = original(value)
    if is_helper(value) or is_record(value):
        if value in seen:
            return seen[value]
        seen[value] = len(seen)
        if is_record(value):
            return value.__qualname__, value._fields, facts(methods(value), seen)
        parts = value.__code__, value.__defaults__, value.__kwdefaults__, uses(value)
        return options(value), facts(parts, seen)
    if isinstance(value, CodeType):
        names = value.co_name, value.co_names, value.co_varnames, value.co_freevars
        form = value.co_argcount, value.co_kwonlyargcount, value.co_flags, value.co_exceptiontable
        return value.co_code, names, form, facts(value.co_consts, seen)
    if isinstance(value, dict):
        return [(key, facts(part, seen)) for key, part in value.items()]
    if isinstance(value, (tuple, list)):
        return facts(type(value), seen), [facts(part, seen) for part in value]
    if isinstance(value, (np.ndarray, np.generic)):
        return str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).digest()
    if hasattr(value, "__qualname__"):  # a library's function, or a class such as an enumeration
        return getattr(value, "__module__", ""), value.__qualname__, repr(getattr(value, "__members__", ""))
    return repr(value)


def fingerprint(value: Any, seen: dict | None = None) -> str:
    """A name for all that `value` is and uses. The helpers and records found are added to `seen`."""
    found = facts(value, {} if seen is None else seen)
    return hashlib.sha256(repr(found).encode()).hexdigest()[:24]


def translate(value: Any) -> Any:
    """`value` as compiled code should see it."""
    value = original(value)
    if is_helper(value):
        return copy_function(value)
    if is_record(value):
        return copy_record(value)
    if isinstance(value, (tuple, list)):  # numba can freeze a tuple, but not a list
        return getattr(translate(type(value)), "_make", tuple)(map(translate, value))
    if isinstance(getattr(value, "__self__", None), (random.Random, np.random.RandomState)):
        return UNSEEDED
    return value.copy() if isinstance(value, np.ndarray) else value


def copy_function(function: FunctionType) -> FunctionType:
    code, digest = function.__code__, fingerprint(function)
    key = digest, code.co_filename, code.co_linetable, code.co_firstlineno  # so that errors name today's line
    if key in COPIES:
        return COPIES[key]
    # numba mishandles keyword-only parameters, so the copy has ordinary ones.
    count = code.co_argcount + code.co_kwonlyargcount
    cells = {name: CellType() for name in code.co_freevars}
    names: dict[str, Any] = {"__name__": __name__}
    ordinary = code.replace(co_argcount=count, co_kwonlyargcount=0)
    copy = COPIES[key] = FunctionType(ordinary, names, closure=tuple(cells.values()))
    copy.__qualname__ = f"{code.co_name}_{digest}"
    copy.__defaults__ = translate(last_defaults(function))
    copy.is_readers = package_of(function) != "rlnotes"  # type: ignore[attr-defined]
    names |= translate_names(outside(function), uses(function))
    for name, cell in cells.items():
        cell.cell_contents = names.get(name)
    jit.register(copy, **options(function))
    return copy


def last_defaults(function: FunctionType) -> tuple:
    """The defaults that follow the last parameter without one."""
    defaults: tuple = ()
    for parameter in inspect.signature(function, follow_wrapped=False).parameters.values():
        defaults = () if parameter.default is parameter.empty else (*defaults, parameter.default)
    return defaults


def translate_names(names: Any, used: dict[tuple[str, ...], Any]) -> dict[str, Any]:
    """Translate what is used of `names`. A module that holds anything to translate gets a stand-in."""
    translated = {}
    for name in {path[0] for path in used}:
        inside = {path[1:]: value for path, value in used.items() if path[0] == name and path[1:]}
        translated[name] = value = translate(names[name])
        members = translate_names({path[0]: getattr(value, path[0]) for path in inside}, inside)
        if any(new is not getattr(value, member) for member, new in members.items()):
            translated[name] = ModuleType(value.__name__)
            vars(translated[name]).update(members)
    return translated


def copy_record(record: Any) -> type:
    """A class with the same fields, and the methods translated. The disk cache finds it here by name."""
    name = f"{record.__name__}_{fingerprint(record)}"
    if name not in globals():
        copy = globals()[name] = collections.namedtuple(name, record._fields, module=__name__)
        copy._original = record.__qualname__, record._fields  # type: ignore[attr-defined]
        copy._compiled_methods = {key: translate(f) for key, f in methods(record).items()}  # type: ignore[attr-defined]
    return globals()[name]
