"""Running a function on one case, and saying how what it did differs from what it should do."""

import contextlib
import copy
import io
import re
import traceback
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from . import advice, budget
from .cases import Case
from .scripted import OffScript, ScriptedWorld
from .tasks import Task

RESULT, ACTIONS = "result", "actions in each episode"


class Trial(NamedTuple):
    seen: dict[str, Any]  # what can be judged, by name: the tables, the actions taken or the result
    returned: Any = None
    problem: str | None = None  # why it did not finish, or what it spoiled
    printed: str = ""
    raised: type[BaseException] | None = None

    @property
    def endless(self) -> bool:
        return self.raised is budget.OutOfSteps


def arguments(task: Task, case: Case) -> dict[str, Any]:
    """Fresh arguments, so that no call can spoil the case for the next."""
    given: dict[str, Any] = {name: copy.deepcopy(case.get(name)) for name in task.parameters}
    if "env" in given:
        env = ScriptedWorld(case["script"], given["Q"], case.get("redraws", False))
        given |= {"env": env, "choose": env.choose}
    return given


def run(task: Task, function: Callable, case: Case) -> Trial:
    given, output = arguments(task, case), io.StringIO()
    task = task._replace(steps=case.get("steps", task.steps))
    returned, problem, raised = None, None, None
    try:
        with contextlib.redirect_stdout(output), warnings.catch_warnings(action="ignore"):
            if function is task.function:  # it is known to end, and counting its lines is slow
                returned = function(*given.values())
            else:
                returned = budget.call(function, list(given.values()), task.steps)
        problem = changed_list(task, case, given)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # sys.exit() too
        problem, raised = explain(error, task), type(error)
        if "env" in given and (form := advice.after_error(error, given["env"].last_call)):
            problem += f" {form}"
    seen: dict[str, Any] = {name: value for name, value in given.items() if isinstance(value, np.ndarray)}
    if "env" in given:
        seen = {ACTIONS: [actions for actions in given["env"].actions if actions]} | seen
        seen |= {f"Q before step {t}": table for t, table in enumerate(given["env"].tables, 1)}
    if not task.changes:
        seen = {RESULT: returned} | seen
    return Trial(seen, returned, problem, output.getvalue(), raised)


def changed_list(task: Task, case: Case, given: dict[str, Any]) -> str | None:
    """What to say if a list is no longer as it was given. Arrays are compared along with the result."""
    for name, value in given.items():
        # By repr, since `==` would fail on an array that had been put in the list.
        if isinstance(value, list) and name != task.uses_up and repr(value) != repr(case[name]):
            return (
                f"It changes the list `{name}`, which it should only read: the caller may need it again. "
                "Methods such as `pop` and `reverse` change a list, but a slice or `reversed` does not."
            )
    return None


def explain(error: BaseException, task: Task) -> str:
    if isinstance(error, budget.OutOfSteps):
        return f"It was still running after {task.steps:,} steps, so it probably has a loop that never ends."
    if isinstance(error, OffScript):
        return str(error)
    lines = traceback.format_exception_only(error)  # a SyntaxError's begin with indented source
    summary = next(line for line in lines if line[0] != " ").strip(". \n")[:300]
    inside = traceback.extract_tb(error.__traceback__)[2:]  # past run() and budget.call()
    if isinstance(error, TypeError) and not inside:
        return f"It cannot be called as `{task.header}`: {summary}."
    own = [f for f in inside if not budget.in_library(f.filename)]
    where = f" on line {own[-1].lineno}, in `{own[-1].name}`" if own else ""
    return f"It raised an exception{where}: {summary}."


def difference(task: Task, case: Case, expected: Trial, actual: Trial) -> tuple[str, Any, Any] | None:
    """The first thing that differs, with its expected and its actual value."""
    if ACTIONS in expected.seen and show(expected.seen[ACTIONS]) != show(actual.seen[ACTIONS]):
        should, does = ([len(actions) for actions in trial.seen[ACTIONS]] for trial in (expected, actual))
        if should != does:
            return "steps in each episode", should, does
        return ACTIONS, expected.seen[ACTIONS], actual.seen[ACTIONS]
    for name, right in expected.seen.items():
        if name == ACTIONS:
            continue
        value = actual.seen[name]
        try:
            array = np.asarray(value, float)
        except (TypeError, ValueError, OverflowError):
            return name, right, value
        if value is None or right is None or isinstance(value, str) or array.shape != np.shape(right):
            return name, right, value
        wrong = ~close(array, np.asarray(right), task.tolerance, case.get("within", 0))
        if wrong.any() and array.ndim == 2:  # a table is too much to show twice
            s, a = np.argwhere(wrong)[0]
            return re.sub(r"^\w+", rf"\g<0>[{s}, {a}]", name), right[s, a], array[s, a]
        if wrong.any():
            return name, right, value
    return None


def close(actual: np.ndarray, expected: np.ndarray, tolerance: float, within: float) -> np.ndarray:
    """Which entries agree. No solution gives inf or NaN, but two wrong functions may agree on them."""
    if (same := actual == expected).all():
        return same
    within += tolerance * np.abs(expected[np.isfinite(expected)]).max(initial=0)
    with np.errstate(all="ignore"):
        return same | (np.abs(actual - expected) <= within) | (np.isnan(actual) & np.isnan(expected))


def plain(value: Any, digits: int = 17) -> Any:
    """NumPy's numbers and arrays as Python's, which print more simply."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list):
        return [plain(item, digits) for item in value]
    return float(f"{value:.{digits}g}") if isinstance(value, float) else value


def show(value: Any, digits: int = 6) -> str:
    return repr(plain(value, digits))
