"""Grading a function by what it does, and naming its mistake where the catalogue has it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from textwrap import indent

import numpy as np

from .cases import Case
from .catalogue import MISTAKES
from .diagnosis import Finding, diagnose
from .tasks import TASKS, Task
from .trials import RESULT, Trial, arguments, difference, run, show


@dataclass(frozen=True, repr=False)
class Result:
    """The grader's verdict. Print it to see everything."""

    passed: bool
    mistake: str | None = None
    """A sentence on what is wrong, or None on a pass."""
    details: str = ""
    """The smallest failing case, with the expected and the actual value."""
    link: str | None = None
    """The section that explains it, as a path within the course's site."""
    recognised: tuple[str, ...] = ()
    """The names of the catalogue's mistakes that the function makes."""

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        if self.passed:
            return f"Passed. {self.details}"
        return f"Not yet. {self.mistake}\n\n{self.details}\n\nIn the course, see {self.link}"


def check(name: str, function: Callable) -> Result:
    """Grade `function` as a solution to the task called `name`, such as "q-update".

    It is run on fixed cases, so the same code always gets the same verdict. A mistake is named only
    if the function does just what that mistake does, case after case.
    """
    if not isinstance(name, str):
        raise TypeError(f"name must be the name of a task, such as 'q-update', not {type(name).__name__}")
    if name not in TASKS:
        raise ValueError(f"name must be one of {', '.join(TASKS)}, not {name!r}")
    if not callable(function):
        raise TypeError(
            f"function must be the function itself, with no brackets, not {type(function).__name__}"
        )
    task, findings = TASKS[name], []
    for case, answers in answer_key(name):
        trial = run(task, function, case)
        wrong = bool(trial.problem) or all(difference(task, case, right, trial) for right in answers)
        findings.append(Finding(case, trial, wrong))
        if trial.problem:
            break
    if not any(finding.wrong for finding in findings):
        return check_edges(task, function, passed=len(findings))

    nothing = None if trial.problem else idle(task, findings)
    # The cases before an endless loop can still show its cause.
    names = diagnose(task, findings) if trial.endless or not (trial.problem or nothing) else ()
    if trial.problem and not names:
        return Result(False, trial.problem, describe(task, case, trial), task.link)
    case, trial, _ = next(finding for finding in findings if finding.wrong)
    details = f"{describe(task, case, trial)}\n{contrast(task, case, trial)}"
    if not names:
        return Result(False, nothing or unexplained(task, findings), details, task.link)
    sentence = " ".join(MISTAKES[name].sentence for name in names)
    if task.planted and len(names) > 1:  # leave the rest of the hunt to the reader
        sentence = f"{MISTAKES[names[0]].sentence} That is one of {len(names)} mistakes."
    return Result(False, sentence, details, MISTAKES[names[0]].link or task.link, names)


def check_edges(task: Task, function: Callable, passed: int) -> Result:
    """The verdict on a function that has passed all the ordinary cases."""
    for case in task.edges():
        trial = run(task, function, case)
        if trial.raised is RecursionError and "steps" in case:  # Python's limit, and not the reader's
            continue
        if trial.problem:
            return Result(False, f"{case['cause']} {trial.problem}", describe(task, case, trial), task.link)
        if difference(task, case, run(task, task.function, case), trial):
            details = f"{describe(task, case, trial)}\n{contrast(task, case, trial)}"
            return Result(False, case["cause"], details, task.link)
        passed += 1
    return Result(True, details=f"All {passed} cases are right.")


@cache
def answer_key(name: str) -> list[tuple[Case, list[Trial]]]:
    """The task's cases, smallest first, each with the results that are right."""
    task, key = TASKS[name], []
    for case in task.cases():
        alike = [case, *(case | change for change in case.get("also", []))]
        answers = [run(task, task.function, other) for other in alike]
        for answer in answers:  # whichever choice is made, the arguments to be read stay as they were given
            answer.seen.update(
                {name: case[name] for name in answer.seen.keys() & case.keys() - {task.changes}}
            )
        key.append((case, answers))
    return key


def idle(task: Task, findings: list[Finding]) -> str | None:
    """What to say of a function that never hands over a result at all."""
    silent = all(trial.returned is None for _, trial, _ in findings)
    if not (name := task.changes):
        return "It returns nothing: end it with a `return` that gives the result." if silent else None
    if not all(np.array_equal(case[name], trial.seen[name]) for case, trial, _ in findings):
        return None
    entry = "Q[s, a]" if name == "Q" else name
    how = f"Change it in place, with `{entry} += ...`: `{name} = ...` only makes a new array."
    if silent:
        return f"It never changes the `{name}` that it is given. {how}"
    return f"It returns something, but leaves the `{name}` that it is given unchanged. {how}"


def unexplained(task: Task, findings: list[Finding]) -> str:
    """What can be said for certain of a mistake that the catalogue lacks."""
    failed = [finding for finding in findings if finding.wrong]
    case, trial, _ = failed[0]
    for name, value in trial.seen.items():
        if name in case and name != task.changes and not np.array_equal(value, case[name], equal_nan=True):
            return f"It changes `{name}`, which it should only read."
    if RESULT in trial.seen and (shape := np.shape(run(task, task.function, case).returned)) != size(trial):
        return f"It should return {f'an array of shape {shape}' if shape else 'one number'}."
    text = f"It is wrong in {len(failed)} of {len(findings)} cases, and no known mistake explains it."
    for flag in True, False:
        if all(finding.case.get("terminated") is flag for finding in failed):
            return f"{text} It is right whenever `terminated` is {not flag}, so look at the other branch."
    return f"{text} Work the case below on paper, and print each step of your code beside it."


def size(trial: Trial) -> tuple[int, ...] | None:
    """The shape of the result, if it is made of numbers."""
    try:
        return None if trial.returned is None else np.asarray(trial.returned, float).shape
    except (TypeError, ValueError, OverflowError):
        return None


def describe(task: Task, case: Case, trial: Trial) -> str:
    given = arguments(task, case)
    given.pop("choose", None)
    lines = [f"{name} = {show(value)}".replace("\n", "\n  ") for name, value in given.items()]
    text = "The smallest case that shows it:\n" + indent("\n".join(map(shorten, lines)), "    ")
    if "P" in given:
        text += "\n    where P[s][a] lists (probability, s_next, r, terminated)"
    if trial.printed:
        text += "\nIt printed:\n" + indent("\n".join(trial.printed[:1000].splitlines()[:10]), "    ")
    return text


def contrast(task: Task, case: Case, trial: Trial) -> str:
    """The first thing that the function got wrong, under what it should have been."""
    differs = difference(task, case, run(task, task.function, case), trial)
    assert differs
    what, should, does = differs
    digits = 6 if show(should) != show(does) else 17
    return f"Expected {what}: {shorten(show(should, digits))}\nActual   {what}: {shorten(show(does, digits))}"


def shorten(text: str) -> str:
    return text if len(text) <= 1500 else f"{text[:1500]} ... and so on"
