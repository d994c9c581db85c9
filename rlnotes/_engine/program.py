"""Compile one call of a function, for any number of seeds, or say briefly why that cannot be done."""

import hashlib
import linecache
import re
import textwrap
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from . import jit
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
ADVICE = {  # for the first pattern that is found in the line, or in numba's reason
    r"\brandom\.\w|default_rng|'(random|rand\w*|uniform|shuffle|permutation)'": (
        "Use rng = rl.splitmix64(seed), which has .random(), .integers(n), .choice(array) and .normal()."
    ),
    r"Cannot unify|Can't unify": "Keep each variable to one type: start a float at 0.0, not at 0 or None.",
    r"setitem\(readonly|[Cc]annot modify": "Constants cannot be changed. Work on a .copy().",
    r"Untyped global|Cannot determine Numba type": (
        "From outside, it can use functions, numbers, tuples and arrays. Pass a world as an argument."
    ),
    r"re-entrant": "Write a loop in place of the recursion.",
    r"rl\.(epsilon_)?greedy": "Choose an action with rl.choose(row, epsilon, rng).",
    r"Unknown attribute .* of type [A-Z]": "It can use a world's fields, reset and step, but no properties.",
    r"no (zeros|ones|empty|full)\(list": "Write a shape in round brackets: np.zeros((rows, columns)).",
    r"\b(list|dict|set)\b|Tuple": "Keep the numbers in a NumPy array, such as np.zeros(n).",
    r"": "Write this with loops, numbers and simple NumPy calls, or do it outside the function.",
}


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


def explain(function: Any, error: Exception) -> str:
    """Where numba gave up, its reason in one line, and what to write."""
    code = function.__code__
    text = re.sub(r"\x1b\[[\d;]*m|_[0-9a-f]{24}|Failed in nopython.*\n", "", str(error)).strip()
    loc, told = getattr(error, "loc", None), re.search(rf"{re.escape(code.co_filename)} \((\d+)", text)
    line = int(told[1]) if told else code.co_firstlineno
    if loc and loc.filename == code.co_filename:
        line = loc.line
    source = linecache.getline(code.co_filename, line).strip()
    if call := re.match(r"No implementation of function.*\s+>>> (.*)", text):
        text = f"numba has no {call[1]}"
    reason = textwrap.shorten(text.partition("\n")[0], 200)
    advice = next(words for pattern, words in ADVICE.items() if re.search(pattern, f"{source}\n{reason}"))
    lines = (
        f"{code.co_name} cannot be compiled, at line {line} of {code.co_filename}:",
        source,
        reason,
        advice,
    )
    return "\n  ".join(filter(None, lines)) + "\n  Or remove @rl.compiled, to run it as plain Python."
