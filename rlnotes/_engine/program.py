"""Compile one call of a function, for any number of seeds, or say briefly why that cannot be done."""

import hashlib
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from . import jit
from .advice import explain
from .batches import Blank
from .translate import OWN_PACKAGES, fingerprint, is_record, package_of, translate

# numba's disk cache goes by this function's name, so the name ends in a fingerprint of everything.
SOURCE = """
def run_{digest}(seeds, at, separate, {parameters}):
    results = []
    for seed in seeds:
        at[0] = seed
        results.append({call})
    return results
"""
ENGINE = hashlib.sha256(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))).digest()
COMPILED: dict[str, Callable] = {}


def own(array: np.ndarray, separate: bool) -> np.ndarray:
    return array.copy() if separate else array


class Program:
    """`function(**given)`, compiled. The argument `seed`, if there is one, is each seed in turn.

    With `separate`, each seed works on its own copy of every array that can be written to.
    """

    def __init__(
        self, function: Callable, given: dict[str, Any], seed_type: np.dtype, separate: bool
    ) -> None:
        self.constants: list = [own, np, jit.borrow]  # compiled in, where other values are passed
        self.values: list = []
        self.separate = separate
        OWN_PACKAGES.add(package_of(function))
        parts = ("seed" if name == "seed" else self.expression(name, value) for name, value in given.items())
        call = f"{self.constant(function)}({', '.join(parts)})"
        seeds: np.ndarray = np.zeros(1, seed_type)
        signature = tuple(map(jit.type_of, (seeds, seeds, separate, *self.values)))
        used: dict = {}
        digest = fingerprint((ENGINE, np.__version__, call, str(signature), self.constants), used)
        self.records = {(each.__qualname__, each._fields): each for each in used if is_record(each)}
        if digest not in COMPILED:
            COMPILED[digest] = self.compile(function, call, signature, digest)
        self.entry = COMPILED[digest]

    def constant(self, value: Any) -> str:
        self.constants.append(value)
        return f"c{len(self.constants) - 1}"

    def expression(self, name: str, value: Any) -> str:
        """The source code that hands `value` to the function."""
        if isinstance(value, Blank):
            return f"c1.empty({self.expression(name, value.length)}, {self.constant(value.dtype)})"
        if is_record(type(value)):
            return f"{self.constant(type(value))}({', '.join(map(self.expression, value._fields, value))})"
        if isinstance(value, (tuple, list)):
            return "(" + "".join(self.expression(name, part) + ", " for part in value) + ")"
        if isinstance(value, (bool, np.bool_)) or (name == "n_actions" and value == 4):
            return str(value)  # on every grid, the compiler then knows the length of a row
        if value is None or isinstance(value, str) or callable(value):
            return self.constant(value)
        if not isinstance(value, (int, float, np.ndarray, np.number)) or np.asarray(value).dtype == object:
            raise TypeError(
                f"{name} cannot be passed to compiled code, which takes numbers, arrays, functions, text "
                f"and tuples of these, not this {type(value).__name__}"
            )
        self.values.append(value)
        parameter = f"v{len(self.values) - 1}"
        if not isinstance(value, np.ndarray):
            return parameter
        return f"c0({parameter}, separate)" if value.flags.writeable else f"c2({parameter})"

    def compile(self, function: Callable, call: str, signature: tuple, digest: str) -> Callable:
        parameters = ", ".join(f"v{i}" for i in range(len(self.values)))
        names = {f"c{i}": translate(value) for i, value in enumerate(self.constants)} | {"__name__": __name__}
        exec(compile(SOURCE.format(digest=digest, parameters=parameters, call=call), __file__, "exec"), names)
        jit.failures.clear()
        try:
            with warnings.catch_warnings(action="ignore", category=jit.NumbaWarning):
                return jit.cached(names[f"run_{digest}"], no_cfunc_wrapper=True).compile(signature)
        except Exception as error:
            readers = [(failed, why) for (failed, _), why in jit.failures.items() if failed.is_readers]
            raise TypeError(explain(*readers[0]) if readers else explain(function, error)) from None

    def __call__(self, seeds: np.ndarray) -> list:
        """The function's result for each seed."""
        at = seeds[:1].copy()
        try:
            return [self.restore(result) for result in self.entry(seeds, at, self.separate, *self.values)]
        except Exception as error:
            where = f"with seed={at[0]}" if self.separate else "it"
            error.add_note(f"Compiled code raised this. To see the line, run {where} without @rl.compiled.")
            raise

    def restore(self, result: Any) -> Any:
        """A result with the reader's own classes of named tuples, in place of their copies."""
        if isinstance(result, np.ndarray):
            return result if result.flags.writeable else result.copy()  # it may be a view of a borrowed one
        if not isinstance(result, (tuple, list)):
            return result
        record = self.records.get(getattr(result, "_original", None))  # type: ignore[arg-type]
        return (record._make if record else type(result))(map(self.restore, result))
