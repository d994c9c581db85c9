"""Record a page's function as it fills a table: each step in the world, and each entry that it writes."""

import ast
import contextlib
import inspect
import io
import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

import rlnotes as rl
from _tools.pictures.tracing import Term, Tracer, addresses, targets
from _tools.pictures.working import SYMBOLS, Working

ACTIONS = ["up", "right", "down", "left"]
MOST_FRAMES, MOST_ROWS, MOST_COLUMNS = 400, 8, 12
MOST_TERMS = 300_000  # expressions evaluated: a few seconds of tracing


class Finished(BaseException):
    """The replay has all that was asked for. Not an Exception, so that the page's code lets it through."""


class Recorder(Tracer):
    def __init__(self, world: Any, file: str, table: str, trace: str, per: str, actions: list, most: int):
        super().__init__()
        self.world, self.file, self.name, self.trace_name = world, file, table, trace
        self.per, self.actions, self.most = per, actions, most
        self.table: Any = None  # the array that has the watched name now
        self.known: Any = None  # its values when last seen
        self.first: Any = None  # and when first seen
        self.arrays: list[np.ndarray] = []  # it and its copies, kept so that no address is used again
        self.entries: dict[int, int] = {}  # the entry at each of their addresses
        self.frames: list[dict[str, Any]] = []
        self.start: int | None = None
        self.episode = self.step = self.moves = 0
        self.last_write = self.since = 0  # times: of the latest write, and of the latest before this frame
        self.changed: dict[int, float] = {}  # in this frame
        self.round: Any = None  # the value of the variable that `per` names
        self.stepping = False  # whether the function uses the world itself, and no list of steps
        self.largest = -1.0  # the largest change in the latest frame, which is the one explained

    def open(self, number: int) -> Term:
        if self.time > MOST_TERMS:
            raise ValueError("This is too much work to record. Use fewer episodes or sweeps, or `frames=`.")
        return super().open(number)

    def callee(self, function: Any) -> Callable:
        if getattr(function, "__self__", None) is self.world and function.__name__ in ("reset", "step"):
            self.stepping = True
            return self.reset_world if function.__name__ == "reset" else self.step_world
        if self.moves < len(self.actions) and function is getattr(rl, "choose", None):
            return lambda *_, **__: self.actions[self.moves]
        plain = inspect.unwrap(function)
        if not inspect.isfunction(plain) or plain.__code__.co_filename != self.file:
            return function
        is_traced = "_tracer" in plain.__code__.co_freevars
        return function if is_traced or plain.__name__ == "<lambda>" else self.trace(plain)

    def reset_world(self, rng: Any) -> int:
        self.episode, self.step = self.episode + 1, 0
        return self.world.reset(rng)

    def step_world(self, state: int, action: int, rng: Any) -> tuple:
        if self.actions and self.moves == len(self.actions):
            raise Finished
        if self.actions and action != self.actions[self.moves]:
            raise ValueError("`actions=` steers only an agent that picks every action with `rl.choose`.")
        next_state, reward, terminated, _ = outcome = self.world.step(state, action, rng)
        self.move(state, action, reward, next_state, terminated)
        return outcome

    def loop(self, number: int, names: dict[str, Any]) -> None:
        """A loop over a list of steps is known by its names, and each step is checked against the world."""
        target: Any = self.nodes[number]
        bound = {node.id for node in ast.walk(target.target) if isinstance(node, ast.Name)}
        if self.stepping or not {"s", "s_next"} <= bound:
            return
        s, s_next = names["s"], names["s_next"]
        given = {name: names[name] for name in bound}
        offered = np.flatnonzero(self.world.offered[s]).tolist()
        for a in [given["a"]] if "a" in given else offered:
            for _, after, reward, ends in self.world.outcomes(s, a):
                paid, ended = given.get("reward", given.get("r", reward)), given.get("terminated", ends)
                if (after, reward, ends) == (s_next, paid, ended):
                    if not self.frames or self.last_move()[3:] != [s, 0]:
                        self.episode, self.step = self.episode + 1, 0
                    return self.move(s, a, reward, s_next, ends)
        raise ValueError(f"This step cannot happen in the world: {dict(sorted(given.items()))}.")

    def last_move(self) -> list:
        return next((frame["move"] for frame in reversed(self.frames) if "move" in frame), [])

    def move(self, s: int, a: int, reward: float, s_next: int, terminated: bool) -> None:
        self.step, self.moves, self.episode = self.step + 1, self.moves + 1, max(self.episode, 1)
        self.start = int(s) if self.start is None else self.start
        if self.per in ("update", "step"):
            self.add_frame()
            self.frames[-1]["move"] = [int(s), int(a), short(reward), int(s_next), int(terminated)]

    def add_frame(self) -> None:
        if len(self.frames) == self.most:
            raise Finished
        if len(self.frames) == MOST_FRAMES:
            raise ValueError(
                f"A replay holds at most {MOST_FRAMES} frames. Run less, stop it early with `frames=`, "
                "or join updates with `per=`."
            )
        self.frames.append({"at": [self.episode, self.step] if self.per in ("update", "step") else []})
        self.largest, self.changed, self.since = -1, {}, self.last_write

    def after(self, statement: Term, names: dict[str, Any]) -> None:
        if not self.name:
            self.name = next((name for name in ("Q", "V") if name in names), "")
        # A helper may have been handed an old copy under the table's name. That counts once it writes to it.
        assigned = {
            getattr(node, "id", "") for target in targets(statement.node) for node in ast.walk(target)
        }
        speaks = self.table is None or len(self.stack) == 1 or self.name in assigned
        if rebound := speaks and self.name in names and names[self.name] is not self.table:
            self.adopt(names[self.name])
        if self.table is None:
            return
        if is_copy(statement, self.table):
            self.keep(statement.value)
        own = addresses(self.table)
        written = ~np.isclose(self.table, self.known, rtol=0, atol=0, equal_nan=True)
        for target in targets(statement.node):
            if (taken := statement.part(target)) and taken.places is not None:
                written |= np.isin(own, taken.places)  # an update counts even if it changes nothing
        if written.any():
            self.write(statement, np.flatnonzero(written), names)
        if rebound:  # only now, since what was written into it before was not read from the table
            self.keep(self.table)
        if self.frames and written.any() and self.trace_name in names:
            traces = np.ravel(names[self.trace_name])
            if traces.size != self.table.size:
                raise ValueError(f"`{self.trace_name}` must have the shape of `{self.name}`.")
            self.frames[-1]["trace"] = [[i, round(z, 2)] for i, z in enumerate(traces.tolist()) if z >= 0.005]

    def adopt(self, table: Any) -> None:
        n, m = self.world.n_states, self.world.n_actions
        shapes = [(n,), (n, 1)] + [(n, 4)] * (m == 4 and isinstance(self.world, rl.Grid))
        if not isinstance(table, np.ndarray) or table.dtype != float or not table.flags.c_contiguous:
            raise ValueError(f"`{self.name}` must be a NumPy array of floats, as `np.zeros` makes.")
        if table.shape not in shapes or (self.table is not None and table.shape != self.table.shape):
            raise ValueError(
                f"`{self.name}` has shape {table.shape}. A replay draws a value for each of {n} states, "
                "or four on a grid with four actions."
            )
        if self.table is None:
            self.first, self.known = table.copy(), table.copy()
        self.table = table

    def keep(self, array: np.ndarray) -> None:
        self.arrays.append(array)
        self.entries |= {address: i for i, address in enumerate(addresses(array).ravel().tolist())}

    def write(self, statement: Term, written: np.ndarray, names: dict[str, Any]) -> None:
        if not np.isfinite(self.table.flat[written]).all():
            raise ValueError(f"`{self.name}` was given a value that is not finite, which cannot be drawn.")
        if self.per not in ("update", "step"):
            if self.per not in names:
                raise ValueError(
                    f'`per` is "update", "step" or a variable, and there is no `{self.per}` here.'
                )
            if not self.frames or names[self.per] != self.round:
                self.add_frame()
            self.round = names[self.per]
        elif not self.frames or (self.per == "update" and "wrote" in self.frames[-1]):
            self.add_frame()
        frame, changes = self.frames[-1], np.abs(self.table - self.known).flat[written]
        self.changed |= {int(i): short(self.table.flat[i]) for i in written[changes > 0]}
        if changes.max() > self.largest:
            self.largest, entry = changes.max(), int(written[changes.argmax()])
            # After `V = new`, the arithmetic is that of the line which filled in this entry of `new`.
            renamed = isinstance(statement.node, ast.Assign) and not statement.part(statement.node.targets[0])
            source = self.assignments.get(int(addresses(self.table).flat[entry])) if renamed else None
            working = Working(source or statement, entry, self.entries, self.table, self.since)
            frame |= {"entry": entry, "read": sorted(working.read), "lines": working.lines}
        frame["wrote"] = list(self.changed.items()) or [
            (frame["entry"], short(self.known.flat[frame["entry"]]))
        ]
        self.known, self.last_write = self.table.copy(), self.time


def is_copy(statement: Term, table: np.ndarray) -> bool:
    """Whether this was `old = V.copy()`, or the like. Reading the copy counts as reading the table."""
    value, node = statement.value, getattr(statement.node, "value", None)
    return (
        isinstance(value, np.ndarray)
        and isinstance(node, ast.Call)
        and ast.unparse(node.func).endswith(("copy", "array"))
        and np.array_equal(value, table)
    )


def short(value: float) -> float:
    near = round(float(value), 6)
    return int(near) if near.is_integer() else near


def layout(world: Any) -> str:
    """The world as the playground writes a map. One that is no grid becomes a row of its states."""
    if not isinstance(world, rl.MDP):
        raise ValueError("A replay needs an `rl.MDP`, such as a gridworld, as its second argument.")
    if isinstance(world, rl.Grid):
        rows = ["".join({"#": "W"}.get(c, c if c in "SGCH" else ".") for c in row) for row in world.cells]
    else:
        rows = ["".join("." if offers.any() else "E" for offers in world.offered)]
    if len(rows) > MOST_ROWS or len(rows[0]) > MOST_COLUMNS:
        raise ValueError(
            f"This world is {len(rows)} by {len(rows[0])}. To be read on a phone, a replay has at most "
            f"{MOST_ROWS} rows and {MOST_COLUMNS} columns."
        )
    return "/".join(rows)


def replay(
    function: Callable,
    world: Any,
    /,
    *arguments: Any,
    title: str = "",
    table: str = "",
    holds: str = "value",
    trace: str = "",
    per: str = "update",
    actions: Sequence[int | str] | str = (),
    frames: int | None = None,
    names: Sequence[str] | None = None,
    extra: str = "No step is taken",
    **settings: Any,
) -> np.ndarray:
    """Call `function(world, *arguments, **settings)`, print its recording, and give its last table.

    Args:
        title: Stands above the panel.
        table: The name of the function's table. By default it is `Q` or `V`.
        holds: What to call one entry of that table, such as "preference".
        trace: The name of its eligibility traces, to draw them too.
        per: What a frame holds: one `"update"`, all the updates of a `"step"`, or all that are made
            while a variable of this name, such as `"sweep"`, keeps its value.
        actions: What `rl.choose` picks, step after step. The replay ends with the last of them.
        frames: Stop after this many.
        names: What to call each state. By default, its number.
        extra: What to say of an update that follows another with no step between, such as "Planning".
    """
    plain, map = inspect.unwrap(function), layout(world)
    if not inspect.isfunction(plain) or plain.__name__ == "<lambda>":
        raise ValueError("A replay needs a function that is defined with `def`.")
    if plain.__module__ and plain.__module__.startswith("rlnotes."):
        raise ValueError("A replay watches a function that the page defines, not one of the package's.")
    if names is not None and len(names) != world.n_states:
        raise ValueError(f"`names` must name all {world.n_states} states, but has {len(names)}.")
    actions = actions.split() if isinstance(actions, str) else actions
    if unknown := [a for a in actions if a not in ACTIONS and a not in range(world.n_actions)]:
        raise ValueError(f"`actions` holds numbers, or {', '.join(ACTIONS)}; not {unknown[0]!r}.")
    steered = [ACTIONS.index(a) if isinstance(a, str) else a for a in actions]

    recorder = Recorder(world, plain.__code__.co_filename, table, trace, per, steered, frames or -1)
    with contextlib.suppress(Finished), contextlib.redirect_stdout(io.StringIO()):
        recorder.trace(plain)(world, *arguments, **settings)
    if not any("wrote" in frame for frame in recorder.frames):
        wanted = f"`{table}`" if table else "`Q` or `V`"
        raise ValueError(
            f"`{plain.__name__}` updated no table called {wanted}. Name its table with `table=`."
        )
    if trace and not any("trace" in frame for frame in recorder.frames):
        raise ValueError(f"There is no `{trace}` where `{recorder.name}` is updated.")
    if recorder.moves < len(steered) and not frames:
        raise ValueError(f"The agent stopped after {recorder.moves} of the {len(steered)} `actions`.")

    panel = {
        "title": title,
        "map": map,
        "names": [str(name) for name in names or range(world.n_states)],
        "directions": world.n_actions == 4 and isinstance(world, rl.Grid),
        "table": SYMBOLS.get(recorder.name, recorder.name),
        "holds": holds,
        "first": [short(value) if np.isfinite(value) else None for value in recorder.first.flat],
        "start": recorder.start if per in ("update", "step") else None,
        "unit": "update" if per == "step" else per,
        "extra": extra,
        "frames": recorder.frames,
    }
    print(json.dumps(panel))
    return recorder.known
