"""Write an update's arithmetic out: each assignment that led to it, in names and then in numbers."""

import ast
import functools
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from _tools.pictures.tracing import Term, addresses, targets

SYMBOLS = {
    "alpha": "α",
    "gamma": "γ",
    "epsilon": "ε",
    "lam": "λ",
    "delta": "δ",
    "theta": "θ",
    "s_next": "s′",
    "a_next": "a′",
}
LIST, SUM, PRODUCT, POWER, ATOM = range(5)  # how tightly each binds
OPERATORS = {
    ast.Add: (" + ", SUM),
    ast.Sub: (" − ", SUM),
    ast.Mult: (" × ", PRODUCT),
    ast.Div: (" / ", PRODUCT),
    ast.Pow: ("^", POWER),
}
ARITHMETIC: dict[type, Any] = dict(
    zip(OPERATORS, (np.add, np.subtract, np.multiply, np.divide, np.power), strict=True)
)
SUPERSCRIPTS = str.maketrans("0123456789kn", "⁰¹²³⁴⁵⁶⁷⁸⁹ᵏⁿ")
LONGEST = 200  # characters in a line of numbers; past that, inner sums are given by their results
MOST_LINES = 8
REDUCTIONS = ("sum", "max", "min", "mean")
Text = tuple[str, int]  # with how tightly it binds


class Working:
    """The arithmetic behind one entry. In its lines, {x} is a value read, and «x» the entry written."""

    def __init__(self, statement: Term, entry: int, entries: dict[int, int], table: np.ndarray, since: int):
        """`entries` numbers the addresses of the table and its copies. `since` is the last frame's time."""
        self.entry, self.entries, self.shape = entry, entries, table.shape
        self.read: set[int] = set()
        self.rounded = False
        self.whole: set[Term] = set()  # rows that go into one number, as in a sum, so that every entry counts
        self.new = table.flat[entry]
        address = table.ctypes.data + entry * table.itemsize
        self.written = next((t for t in self.terms(statement) if t.node in targets(statement.node)), None)
        self.spot = None  # which entry of a row is explained, if a whole row is written
        if self.written and np.ndim(self.written.places):
            self.spot = self.written.places == address
        sources = sorted(self.sources(statement, since), key=lambda source: (source.ended, -source.time))
        self.lines = [self.line(source) for source in sources] + [self.line(statement, last=True)]
        if len(self.lines) > MOST_LINES:
            self.lines[2 : 3 - MOST_LINES] = [["", "…"]]

    def terms(self, term: Term) -> Iterator[Term]:
        """The terms that supply numbers: not an index, a condition, or a branch that was not taken."""
        yield term
        if isinstance(term.node, ast.IfExp):
            yield from self.terms(term.parts[-1])
        elif isinstance(term.node, (ast.Assign, ast.AugAssign)):
            for part in term.parts:
                if part.node in (term.node.value, *targets(term.node)):
                    yield from self.terms(part)
        elif isinstance(term.node, ast.Call) and isinstance(term.parts[-1].node, ast.Return):
            given = [part for part in term.parts if part.node in term.node.args]
            for part in [*given, term.parts[-1]]:
                if getattr(part.value, "shape", None) != self.shape:  # handing a table over is not reading it
                    yield from self.terms(part)
        elif not isinstance(term.node, (ast.Subscript, ast.Compare)):
            for part in items(term) or term.parts:
                yield from self.terms(part)

    def sources(self, statement: Term, since: int) -> set[Term]:
        """The assignments that worked out this one's numbers. Those of earlier frames are not followed."""
        found: set[Term] = set()
        waiting = [statement]
        while waiting:
            user = waiting.pop()
            for term in self.terms(user):
                for origin in term.fillers or filter(None, [term.origin]):
                    if origin in found or self.taken(term) or not self.computes(origin):
                        continue
                    if origin.time > since or (user is statement and origin is term.origin):
                        found.add(origin)
                        waiting.append(origin)
        return found

    def computes(self, statement: Term) -> bool:
        if isinstance(statement.value, np.ndarray) and statement.value.shape == self.shape:
            return False  # a table of its own, such as the traces
        if any(self.taken(part) for part in statement.parts if part.node in targets(statement.node)):
            return False  # an earlier update
        return np.asarray(statement.value, dtype=object).ndim < 2 and any(
            self.taken(term)
            or isinstance(term.node, (ast.BinOp, ast.AugAssign, ast.IfExp))
            or (term.node is statement.node.value and term.origin and self.computes(term.origin))  # type: ignore[attr-defined]
            for term in self.terms(statement)
            if not isinstance(statement.value, (bool, np.bool_, tuple, dict))
        )

    def taken(self, term: Term) -> list[int]:
        """The entries of the table that this term stands for."""
        places = term.places
        if isinstance(term.node, ast.Name) and isinstance(term.value, np.ndarray):
            places = addresses(term.value)
        if places is None:
            return []
        return [self.entries[p] for p in np.ravel(self.shown(term, places)).tolist() if p in self.entries]

    def shown(self, term: Term, value: Any) -> Any:
        return value if term in self.whole else self.one(value)

    def one(self, value: Any) -> Any:
        """Arithmetic on a whole table or row is shown for the one entry that is being explained."""
        if isinstance(value, np.ndarray) and value.shape == self.shape and not self.written_alone():
            return value.flat[self.entry]
        if isinstance(value, np.ndarray) and self.spot is not None and value.shape == self.spot.shape:
            return value[self.spot][0]
        return value

    def written_alone(self) -> bool:
        return self.written is not None and self.written.places is not None and self.spot is None

    def line(self, statement: Term, last: bool = False) -> list[str]:
        """The assignment in names, and then in numbers."""
        node: Any = statement.node
        for term in self.terms(statement):
            if isinstance(term.node, (ast.Call, ast.BinOp)) and np.isscalar(term.value):
                self.whole.update(self.terms(term))
            if term is not self.written:
                self.read.update(self.taken(term))
        self.rounded = False
        value = self.new if last else self.one(statement.before)
        result = self.number(value)
        result_sign = "≈" if self.rounded else "="
        if last:
            result = f"«{result}»"
        if not targets(node):
            return [code(node), f"{result_sign} {result}"]
        names = f"{code(targets(node)[0])} {'←' if last else '='} {self.text(statement, None)[0]}"
        stages = (self.text(statement, depth)[0] for depth in range(9, -1, -1))
        fitting = (text for text in stages if len(text) <= LONGEST or "(" not in text)
        numbers = next((text for text in fitting if comes_to(text, value, self.rounded)), result)
        sign = "≈" if self.rounded else "="
        if re.fullmatch(r"[{«]?−?[\d.]+[}»]?", numbers):
            return [names, f"{result_sign} {result if last else numbers}"]
        if numbers == result:
            return [names, f"{result_sign} {result}"]
        brief = self.text(statement, 1)[0]
        gap = "\n" if numbers.startswith("\n") else " "
        if brief != numbers and brief.startswith(("max(", "min(", "mean(")) and comes_to(brief, value, True):
            numbers += f"\n{sign} {brief}"
        return [names, f"= {numbers.lstrip()}{gap}{sign}\u00a0{result}"]

    def text(self, term: Term, depth: int | None) -> Text:
        """In names if `depth` is None. Otherwise in numbers, with that many levels of sums written out."""
        node: Any = term.node
        deeper = depth and depth - 1
        if isinstance(node, (ast.Assign, ast.Return)):
            assert node.value
            value = term.part(node.value)
            return self.text(value, depth) if value else (code(node.value), ATOM)
        if isinstance(node, ast.IfExp):
            return self.text(term.parts[-1], depth)
        if depth != 0 and isinstance(node, (ast.BinOp, ast.AugAssign)) and type(node.op) in OPERATORS:
            sides = (node.left, node.right) if isinstance(node, ast.BinOp) else (node.target, node.value)
            left, right = (term.part(side) for side in sides)
            if left and right:
                return joined(self.text(left, deeper), node.op, self.text(right, deeper))
        if depth is None:
            return code(node), SUM if isinstance(
                node, (ast.BinOp, ast.Compare, ast.BoolOp, ast.UnaryOp)
            ) else ATOM
        if depth and isinstance(node, ast.Call) and (text := self.call(term, depth)):
            return text
        if depth and isinstance(node, (ast.List, ast.ListComp)):
            return listed([self.text(item, deeper)[0] for item in items(term)]), LIST
        if (
            depth
            and isinstance(node, ast.BinOp)
            and isinstance(node.op, ast.MatMult)
            and not np.ndim(term.value)
        ):
            pairs = zip(*map(self.numbers, term.parts), strict=True)
            return added([joined((left, ATOM), ast.Mult(), (right, ATOM)) for left, right in pairs])
        shown = self.numbers(term)
        if len(shown) > 1:
            return ", ".join(shown), LIST
        return shown[0], SUM if shown[0].lstrip("{«").startswith("−") else ATOM

    def call(self, term: Term, depth: int) -> Text | None:
        """A helper of the page's as its own arithmetic, or a sum, max, min or mean with what it was given."""
        if isinstance(term.parts[-1].node, ast.Return):
            return self.text(term.parts[-1], depth)
        name = ast.unparse(term.node.func).rpartition(".")[2]  # type: ignore[attr-defined]
        if name not in REDUCTIONS or np.ndim(term.value):
            return None
        given = [part for part in term.parts if part.node in term.node.args]  # type: ignore[attr-defined]
        given = items(term) or given or term.parts[0].parts
        if len(given) == 1 and isinstance(given[0].node, (ast.List, ast.ListComp)):
            given = items(given[0])
        if len(given) == 1 and np.ndim(given[0].value):
            texts = [(text, SUM if "−" in text else ATOM) for text in self.numbers(given[0])]
        else:
            texts = [self.text(item, depth - 1) for item in given]
        if not texts:
            return None
        return added(texts) if name == "sum" else (f"{name}({listed([text for text, _ in texts])})", ATOM)

    def numbers(self, term: Term) -> list[str]:
        taken = self.taken(term)
        own = taken == [self.entry] and self.written and code(term.node) == code(self.written.node)
        form = "«{}»" if own else "{{{}}}" if taken else "{}"
        return [form.format(self.number(x)) for x in np.ravel(self.shown(term, term.before))] or ["0"]

    def number(self, value: Any) -> str:
        if np.ndim(value):
            return ", ".join(map(self.number, np.ravel(value)))
        if value is None or isinstance(value, (str, dict)):
            return "…"
        near = round(float(value) * (1 + 1e-12), 4) + 0.0  # a half rounds away from 0, as by hand
        self.rounded |= abs(near - value) > 1e-11
        return f"{near:.4f}".rstrip("0").rstrip(".").replace("-", "−").replace("inf", "∞")


def comes_to(text: str, value: Any, rounded: bool) -> bool:
    """Whether this working is true as written. Where it is not, a briefer one is shown."""
    python = (
        re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"^\g<0>", " ".join(text.split())).replace("^", "**").replace("∞", "1e999")
    )
    python = python.translate(str.maketrans("−×⁰¹²³⁴⁵⁶⁷⁸⁹", "-*0123456789", "{}«»"))
    try:
        with np.errstate(all="ignore"):
            worked, slack = worked_out(ast.parse(python, mode="eval").body), 2e-3 if rounded else 1e-9
            return np.size(worked) == np.size(value) and np.allclose(worked, np.ravel(value), slack, slack)
    except (SyntaxError, TypeError, ValueError):  # something in it is no number
        return False


def worked_out(node: ast.AST) -> Any:
    match node:
        case ast.Tuple(members):
            return np.hstack([worked_out(member) for member in members])
        case ast.Call(ast.Name(name), members) if name in REDUCTIONS:
            return getattr(np, name)(worked_out(ast.Tuple(members)))
        case ast.BinOp(left, operator, right):
            return ARITHMETIC[type(operator)](worked_out(left), worked_out(right))
        case ast.UnaryOp(ast.USub(), operand):
            return -worked_out(operand)
    return float(ast.literal_eval(ast.unparse(node)))


def items(term: Term) -> list[Term]:
    """The members of a list, or those of the generator that a call such as `sum` was given."""
    node = term.node
    if isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.GeneratorExp):
        node = node.args[0]
    if isinstance(node, (ast.GeneratorExp, ast.ListComp)):
        return [part for part in term.parts if part.node is node.elt]
    return term.parts if isinstance(node, ast.List) else []


def listed(texts: list[str]) -> str:
    """With commas between. Sums are easier to compare one under another."""
    gap = "\n\u2003" * any(" " in text for text in texts)
    return ", ".join(gap + text for text in texts)


def added(texts: list[Text]) -> Text:
    return functools.reduce(lambda total, text: joined(total, ast.Add(), text), texts)


def joined(left: Text, operator: ast.operator, right: Text) -> Text:
    """Two texts with an operator between them, in brackets only where they are needed."""
    sign, binding = OPERATORS[type(operator)]
    negative = right[0].lstrip("{«").startswith("−")
    lone_negative = re.fullmatch(r"[{«]?−[\d.]+[}»]?", left[0]) and binding < POWER
    first = f"({left[0]})" if left[1] < binding + (binding == POWER) and not lone_negative else left[0]
    associative = isinstance(operator, (ast.Add, ast.Mult))
    second = f"({right[0]})" if negative or right[1] < binding + (not associative) else right[0]
    return raised(first + sign + second), binding


def code(node: ast.AST) -> str:
    """The code, in the course's symbols."""
    text = re.sub(r"\w+\b(?!=)", lambda word: SYMBOLS.get(word[0], word[0]), ast.unparse(node))
    text = re.sub(r"\(\((.* for .*)\)\)", r"(\1)", text)
    return raised(text.replace(" ** ", "^").replace(" * ", " × ").replace("-", "−"))


def raised(text: str) -> str:
    return re.sub(r"\^(\d+|k|n)(?![\w.])", lambda power: power[1].translate(SUPERSCRIPTS), text)
