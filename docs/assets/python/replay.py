"""Turns the runs of the playground's script into what its page draws, at any moment of the training.

Time is counted in ticks. A tick is one update of each learner, and whichever finishes an episode first
waits for the other, so that both are always in the same episode.
"""

import math
from typing import Any

import numpy as np

import rlnotes as rl
from rlnotes.rules import evenly
from rlnotes.summaries import moving_average
from rlnotes.worlds.routes import can_happen

WINDOW = 20  # episodes in each point of the chart


class Replay:
    """Made from the names that the script leaves behind."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.world, self.runs, self.exact = names["world"], names["runs"], names["exact"]
        self.epsilon, self.slip = names["epsilon"], names["slip"]
        self.dry = rl.gridworld(self.world.text)  # the same map, where nothing slips
        self.possible = self.can_arrive(self.world.offered)
        self.ends = np.concatenate([[0], np.maximum(*(run.steps for run in self.runs)).cumsum()])
        # For each learner and each entry of its table, the numbers of the updates that wrote to it.
        self.writes = []
        for run in self.runs:
            entries = np.array([u.state * self.world.n_actions + u.action for u in run.updates])
            self.writes.append([np.flatnonzero(entries == entry) for entry in range(run.Q.size)])
        standing = np.isin(self.world.cells.ravel(), [".", "S"])
        values = np.concatenate([answer.Q.max(axis=1)[standing] for answer in self.exact])
        finite = values[np.isfinite(values)]
        self.scale = (finite.min(), finite.max()) if finite.size else (0, 0)

    def overview(self) -> dict:
        """Everything that does not change during the replay."""
        sides = [self.side(run, answer) for run, answer in zip(self.runs, self.exact, strict=True)]
        # The first episodes are far worse than the rest, and would flatten the chart.
        shown = [value for side in sides for value in side["returns"][len(side["returns"]) // 5 :]]
        shown += [side["expected"] for side in sides if side["expected"] is not None]
        ticks = round_ticks(min(shown), max(shown))
        return {"ends": self.ends.tolist(), "sides": sides, "ticks": ticks, "window": WINDOW}

    def side(self, run: Any, answer: Any) -> dict:
        cut = sum(not run.updates[end - 1].terminated for end in run.steps.cumsum())
        comparable = cut < len(run.steps) / 2  # the exact return is that of whole episodes
        return {
            "exact": self.table(answer.Q),
            "returns": moving_average(run.returns, WINDOW).tolist(),
            "expected": self.expected_return(answer.Q) if comparable else None,
            "cut": cut,
        }

    def frame(self, tick: int) -> dict:
        """Both tables after this many ticks, each with the update that it last had."""
        episode = max(int(self.ends.searchsorted(tick)) - 1, 0)
        tables = []
        for run, writes in zip(self.runs, self.writes, strict=True):
            step = int(min(tick - self.ends[episode], run.steps[episode]))
            count = int(run.steps[:episode].sum()) + step
            Q = np.zeros(run.Q.shape)
            for entry, numbers in enumerate(writes):
                if done := numbers.searchsorted(count):
                    Q.flat[entry] = run.updates[numbers[done - 1]].new
            table = self.table(Q)
            if count:
                table["update"] = {**run.updates[count - 1]._asdict(), "step": step}
                table["waiting"] = bool(step < tick - self.ends[episode] and tick < self.ends[-1])
            tables.append(table)
        return {"finished": int(self.ends.searchsorted(tick, "right")) - 1, "tables": tables}

    def table(self, Q: np.ndarray) -> dict:
        """The arrows and the way both come from `Q`, so that they cannot disagree with its values."""
        values, best = Q.max(axis=1), best_actions(Q)
        return {
            "values": [value if math.isfinite(value) else None for value in values.tolist()],
            "shades": np.interp(values, self.scale, (0, 1)).tolist(),
            "arrows": [[a for a, is_best in enumerate(row) if is_best] for row in best.tolist()],
            "way": self.way(best),
        }

    def way(self, best: np.ndarray) -> dict:
        """Where an agent that follows the arrows goes if nothing slips, and whether it really arrives."""
        route = self.dry.route(evenly(best))
        if self.world.finishes(evenly(best)):  # only the goal ends an episode
            arrives = "surely"
        elif self.can_arrive(best):
            arrives = "perhaps"
        else:
            arrives = "never" if self.possible else "impossible"
        usual = route.arrives and self.slip <= 0.5  # past that, most moves leave the route
        tied = not route.arrives and route.states[-1] not in route.states[:-1]
        return {"band": list(route.states) if usual else [], "tied": tied, "arrives": arrives}

    def can_arrive(self, allowed: np.ndarray) -> bool:
        t = self.world.transitions
        hopeful = can_happen(self.world, allowed, self.world.goals[t.next_state])
        return bool(hopeful[self.world.start.argmax()])

    def expected_return(self, Q: np.ndarray) -> float | None:
        """The undiscounted return of following the arrows ε-greedily, if it is finite."""
        exploring = rl.epsilon_greedy(evenly(best_actions(Q)), epsilon=self.epsilon)
        try:
            value = rl.evaluate(self.world, exploring, gamma=1).start_value
        except ValueError:  # it is paid for ever
            return None
        return value if math.isfinite(value) else None


def best_actions(Q: np.ndarray) -> np.ndarray:
    """Unlike `rl.greedy`, this lets actions tie at minus infinity."""
    return Q.max(axis=1, keepdims=True) == Q


def round_ticks(low: float, high: float) -> list[float]:
    """A few round numbers that reach from below `low` to above `high`."""
    rough = max(high - low, 0.1, abs(low) / 100) / 4
    unit = 10 ** math.floor(math.log10(rough))
    gap = next(unit * k for k in (1, 2, 5, 10) if unit * k >= rough)
    return [gap * k for k in range(math.ceil(low / gap) - 1, math.floor(high / gap) + 2)]
