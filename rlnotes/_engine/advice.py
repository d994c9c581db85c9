"""Saying briefly why a function cannot be compiled, and what to write."""

import linecache
import re
import textwrap
import traceback
from typing import Any

ADVICE = {  # for the first pattern that is found in the reader's line, followed by numba's reason
    r"\brandom\.\w|default_rng|'(random|rand\w*|uniform|shuffle|permutation)'": (
        "Use rng = rl.splitmix64(seed), which has .random(), .integers(n), .choice(array) and .normal()."
    ),
    r"Cannot unify|Can't unify|cannot safely cast|has no attribute 'args'": (
        "Keep each variable, list, dict and array to one type: start a float at 0.0, not at 0 or None."
    ),
    r"setitem\(readonly|[Cc]annot modify": "Constants cannot be changed. Work on a .copy().",
    r"getitem\(Tuple": "To index a list or tuple, give its entries one type, as in [0.0, -1.0, 0.5].",
    r"use of yield": "Put square brackets round a generator, as in sum([x for x in xs]).",
    r"key ?= ?lambda": "Score each choice into an array, and take its np.argmax.",
    r"Cannot infer|Undecided|cannot be determined": (
        "Fill an empty list with .append, or a dict with d[key] = value, in the function that makes it."
    ),
    r"Variable '.*' is not defined": "Give the variable a value before the loop.",
    r"UNPACK_EX": "Name every value, as in s_next, reward, terminated, _ = world.step(s, a, rng).",
    r"\bf[\"']": "Give print its values one by one, as in print('episode', episode).",
    r"\] *[-+*/]?=.*\n$|setitem\(.*array\(bool, 2d": (
        "To assign through a mask of two axes, write Q[:] = np.where(mask, value, Q)."
    ),
    r"\.flat\b": "Use .ravel() in place of .flat.",
    r"keyword argument 'axis'": "Only sum, argmax and argmin take an axis. Loop over the rows: Q[s].max().",
    r"same dtype": "Give both arrays one type, as with x.astype(float).",
    r"\bclip\(": "For one number, write min(max(x, low), high).",
    r"\b(deque|defaultdict|Counter)\b": "Use a plain list or dict, or a NumPy array.",
    r"Untyped global|Cannot determine Numba type": (
        "From outside, it can use your own functions, numbers, tuples and arrays, and a world as an argument."
    ),
    r"re-entrant": "Write a loop in place of the recursion.",
    r"rl\.(epsilon_)?greedy": "Choose an action with rl.choose(row, epsilon, rng).",
    r"Unknown attribute .* of type (?!Module|Dict)[A-Z]": (
        "It can use a world's fields, reset and step, but no properties."
    ),
    r"no (zeros|ones|empty|full)\(list": "Write a shape in round brackets: np.zeros((rows, columns)).",
    r"\b(list|dict|set)\b|Tuple": "Keep the numbers in a NumPy array: np.zeros(n), or np.array(a_list).",
    r"": "Write this with loops, numbers and simple NumPy calls, or do it outside the function.",
}


def explain(function: Any, error: Exception) -> str:
    """Where numba gave up, its reason in one line, and what to write."""
    code = function.__code__
    noise = r"\x1b\[[\d;]*m|_[0-9a-f]{24}|(Failed in nopython|- Resolution failure).*\n"
    text = re.sub(noise, "", str(error)).strip()
    line = line_of(error, text, code)
    source = linecache.getline(code.co_filename, line).strip()
    reason = text.partition("\n")[0]
    if call := re.match(r"No implementation of function.*\s+>>> (.*)", text):
        why = re.search(r"specific error:\s+TypingError: (?!\s*No impl)(.*)", text)
        reason = f"numba has no {call[1]}" + (f": {why[1]}" if why else "")
    advice = next(words for pattern, words in ADVICE.items() if re.search(pattern, f"{source}\n{reason}"))
    place = f"{code.co_name} cannot be compiled, at line {line} of {code.co_filename}:"
    lines = place, source, textwrap.shorten(reason, 200), advice
    return "\n  ".join(filter(None, lines)) + "\n  Or remove @rl.compiled, to run it as plain Python."


def line_of(error: Exception, text: str, code: Any) -> int:
    """The line that the error names or, where numba itself has slipped, the line that it was working on."""
    workers = [frame.f_locals.get("self") for frame, _ in traceback.walk_tb(error.__traceback__)]
    told = re.search(rf"{re.escape(code.co_filename)} \((\d+)", text)
    for holder in [error] if told else [error, *reversed(workers)]:
        if getattr(loc := getattr(holder, "loc", None), "filename", None) == code.co_filename:
            return loc.line  # type: ignore[union-attr]
    return int(told[1]) if told else code.co_firstlineno
