"""A finite Markov decision process."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from .._engine import arguments
from ..rng import Generator
from .routes import Route, always_ends, arrival_chance, find_route, graph_of
from .simulator import Simulator, Step, simulator
from .transitions import Transitions, flatten, read_arrays

# How an error names a state and an action, and then what is wrong there.
IN_OUTCOMES = "outcomes[{}][{}]: {}"
IN_ARRAYS = "P for state {} and action {}: {}; if the state has no such action, give it the reward -inf"


class MDP:
    """A world with finitely many states and actions, whose rules are known.

    Args:
        outcomes: `outcomes[s][a]` lists `(probability, next_state, reward, terminated)`, as in
            Gymnasium's `P`, in lists or dicts. An optional fifth element is the standard deviation
            of a normally distributed reward. States may offer different actions. A state with none
            is worth 0, and may be entered only on termination. An outcome that terminates may name no
            next state, as `None` or −1: it then stays where it is.
        start: The first state, or a probability for each state, in a list or a dict.
        goals: The states in which an ending counts as arriving. By default, they are those where an
            ending can pay more than 0 or, failing that, where it pays the most.

    Attributes:
        n_states: How many states there are.
        n_actions: One more than the highest action that any state offers.
        offered: `offered[s, a]` says whether state `s` has action `a`.
        start: The probability of starting in each state.
        transitions: Every outcome that can happen, as flat columns.
    """

    def __init__(self, outcomes: Any, *, start: Any, goals: Iterable[int] | None = None) -> None:
        self._load(*flatten(outcomes), start, goals)

    @staticmethod
    def from_arrays(P: Any, R: Any, *, start: Any, first: str, goals: Iterable[int] | None = None) -> "MDP":
        """An MDP from arrays, as pymdptoolbox and QuantEcon keep them.

        Arrays cannot say that an episode ends. So it ends on entering a state that no action leaves
        and in which none pays, which changes no value.

        Args:
            P: The probability of each next state: one array, or a list of dense or sparse matrices.
            R: The rewards, as `R[s, a]`, `R[s]`, or in the shape of `P`. `-inf` marks a missing action.
            start: The first state, or a probability for each state.
            first: `"action"` for `P[a, s, s']`, as in pymdptoolbox, or `"state"` for `P[s, a, s']`,
                as in QuantEcon. The shapes can be equal, so there is no default.
            goals: As for `MDP`.
        """
        world = MDP.__new__(MDP)
        world._load(*read_arrays(P, R, first), start, goals, IN_ARRAYS)
        return world

    def _load(self, t: Transitions, n_states: int, start: Any, goals: Any, form: str = IN_OUTCOMES) -> None:
        """Check and keep the columns. Large worlds build them directly, which is much quicker."""
        self.n_states, self.n_actions = n_states, int(t.action.max()) + 1
        arguments.fits_in_memory("outcomes' table of states by actions", 32 * n_states * self.n_actions)
        self.offered = np.zeros((n_states, self.n_actions), bool)
        self.offered[t.state, t.action] = True
        acts = np.asarray(self.offered.any(axis=1))

        def refuse(wrong: np.ndarray, problem: str, column: np.ndarray) -> None:
            if wrong.any():
                i = wrong.argmax()
                raise ValueError(form.format(t.state[i], t.action[i], problem.format(column[i])))

        pair, possible = t.state * self.n_actions + t.action, t.probability > 0
        total = np.bincount(pair, t.probability * possible)[pair]
        stranded = possible & ~t.terminated & ~acts[t.next_state]
        refuse(t.probability < -arguments.ROUNDING, "a probability is negative, at {}", t.probability)
        refuse(abs(total - 1) > arguments.TOLERANCE, "the probabilities total {:.9g}, not 1", total)
        refuse(
            stranded, "it leads to state {}, which has no action, without ending the episode", t.next_state
        )

        t = t._replace(probability=t.probability / total)
        self.transitions = t if possible.all() else Transitions(*(column[possible] for column in t))
        # Outcomes first[i] up to first[i + 1] belong to pair i = state * n_actions + action.
        self.first = np.concatenate([[0], np.bincount(pair[possible], minlength=self.offered.size).cumsum()])
        self.start = start_distribution(start, acts)
        self._arrives = arrivals(self.transitions, self.start, goals)
        self._freeze()

    def _freeze(self) -> None:
        for array in (self.offered, self.first, self.start, self._arrives, *self.transitions):
            array.flags.writeable = False  # compiled code trusts these to stay as they were checked

    def __getstate__(self) -> dict[str, Any]:
        """What to copy or pickle: not what is made again on first use."""
        return {name: value for name, value in vars(self).items() if name not in ("simulator", "_graph")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._freeze()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} with {self.n_states} states and {self.n_actions} actions>"

    @cached_property
    def simulator(self) -> Simulator:
        """`reset` and `step` without the argument checks, as the learners' loops call them."""
        return simulator(self.transitions, self.first, self.start, self.n_actions)

    _graph = cached_property(graph_of)  # kept, since an experiment asks about each seed's policy

    def outcomes(self, state: int, action: int) -> list[tuple[float, int, float, bool]]:
        """Each `(probability, next_state, reward, terminated)` that this action can lead to."""
        pair = self._pair(state, action)
        columns = (
            column[self.first[pair] : self.first[pair + 1]].tolist() for column in self.transitions[2:6]
        )
        return list(zip(*columns, strict=True))

    def reset(self, rng: Generator) -> int:
        """The first state of an episode. `rng` is any generator with a `.random()` method."""
        return int(self.simulator.reset(arguments.generator("rng", rng)))

    def step(self, state: int, action: int, rng: Generator) -> Step:
        """Take one action, giving `(next_state, reward, terminated, truncated)`.

        An MDP has no time limit, so `truncated` is always False.
        """
        self._pair(state, action)
        after, reward, terminated, truncated = self.simulator.step(
            int(state), int(action), arguments.generator("rng", rng)
        )
        return int(after), float(reward), bool(terminated), truncated

    def route(self, policy: Any, *, start: int | None = None) -> Route:
        """Follow the likeliest action and its likeliest outcome, until an ending or a repeated state.

        A tie never goes the agent's way. The route passes one if every way on arrives, after the same
        number of moves or, where no move is free, at the same cost; or if none arrives. At any other
        tie it stops without arriving, so an untrained table has no route.

        Args:
            policy: A table of action probabilities, or one action for each state.
            start: Where to begin. A world with several starts needs it.

        Raises:
            ValueError: If chance makes the route misleading: it arrives though most episodes do not,
                or the reverse. Use `arrival_chance` there.
        """
        table = arguments.policy_table(policy, self.offered)
        starts = self.start if start is None else start_distribution(start, self.offered.max(axis=1))
        if (count := np.count_nonzero(starts)) > 1:
            raise ValueError(
                f"there are {count:,} starts, so no one route: pick one with world.route(policy, start=...), "
                "or cover them all with world.arrival_chance(policy) or runs.greedy_return()"
            )
        return find_route(self, table, int(starts.argmax()))

    def arrival_chance(self, policy: Any) -> float:
        """The exact probability that an episode under this policy ends at a goal, however long it takes."""
        return arrival_chance(self, arguments.policy_table(policy, self.offered), self.start)

    def finishes(self, policy: Any) -> bool:
        """Whether an episode under this policy is sure to end, at a goal or not."""
        return always_ends(self, arguments.policy_table(policy, self.offered))

    @property
    def goals(self) -> np.ndarray:
        """For each state, whether an episode can arrive there."""
        return np.bincount(self.transitions.next_state[self._arrives], minlength=self.n_states) > 0

    def _pair(self, state: int, action: int) -> int:
        state = arguments.whole("state", state, most=self.n_states - 1)
        action = arguments.whole("action", action, most=self.n_actions - 1)
        if not self.offered[state, action]:
            raise ValueError(f"state {state} does not offer action {action}")
        return state * self.n_actions + action


def start_distribution(start: Any, acts: np.ndarray) -> np.ndarray:
    """A probability for each state, from such a list, from a dict of some of them, or from one state."""
    if isinstance(start, Mapping):
        chances = {arguments.whole("each key of start", s, most=len(acts) - 1): p for s, p in start.items()}
        start = [chances.get(state, 0) for state in range(len(acts))]
    if isinstance(start, (Sequence, np.ndarray)):
        start = arguments.numbers("start", start)
    else:
        start = np.arange(len(acts)) == arguments.whole("start", start, most=len(acts) - 1)
    if start.shape != acts.shape:
        raise ValueError(f"start must be a state or {len(acts)} probabilities, not have shape {start.shape}")
    if start.min() < -arguments.ROUNDING or abs(start.sum() - 1) > arguments.TOLERANCE:
        raise ValueError(f"start's probabilities must be at least 0 and total 1, but total {start.sum():g}")
    if (wrong := (start > 0) & ~acts).any():
        raise ValueError(f"start includes state {wrong.argmax()}, which has no action")
    start = np.maximum(start, 0.0)
    start /= start.sum()
    start.flags.writeable = False
    return start


def arrivals(t: Transitions, start: np.ndarray, goals: Any) -> np.ndarray:
    """For each outcome, whether it ends the episode at a goal."""
    if goals is not None:
        if not np.iterable(goals):
            raise TypeError(f"goals must be a list of states, not {goals!r}")
        states = [arguments.whole("each of goals", state, most=len(start) - 1) for state in goals]
        return t.terminated & np.isin(t.next_state, states)
    # Tables often give a finished episode's state moves of its own, which nobody ever makes.
    stood_in = start > 0
    stood_in[t.next_state[~t.terminated]] = True
    endings = t.terminated & stood_in[t.state]
    best = t.reward[endings].max(initial=-np.inf)
    good = endings & ((t.reward > 0) | (t.reward == best))
    # An ending that stays where it is names no place, so only its own reward can speak for it.
    named = t.next_state != t.state
    return good | (t.terminated & named & np.isin(t.next_state, t.next_state[good & named]))
