"""A world as the solvers see it: expected rewards, and a sparse list of where each action leads."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .._engine import arguments
from .._engine.backend import can_compile
from ..rules import with_exploration
from ..worlds.mdp import MDP

STOP = -1  # in place of an action: earn 0 from here on, as in a loop that pays nothing
LARGE = 10_000  # outcomes; with fewer, plain Python finishes before numba has been imported


class SparseModel(NamedTuple):
    """Every ending leads to one extra, last state, so `V[-1]` is 0 and `terminated` needs no special case.

    A state with no action gets one that pays 0 and has no outcomes.
    """

    reward: np.ndarray  # expected, for each state and action; -inf if the action is missing
    state: np.ndarray  # this and the next three have an entry for each outcome
    pair: np.ndarray  # state * n_actions + action, in rising order
    next_state: np.ndarray
    probability: np.ndarray
    first: np.ndarray  # outcomes first[i] up to first[i + 1] belong to pair i
    gamma: float
    epsilon: float

    @property
    def offered(self) -> np.ndarray:
        return self.reward > -np.inf

    def expect(self, values: np.ndarray) -> np.ndarray:
        """For each state and action, the mean of a quantity that is given for each outcome."""
        values *= self.probability  # this uses up `values`: fresh memory costs more than the arithmetic
        return np.bincount(self.pair, values, self.reward.size).reshape(self.reward.shape)


def model_of(world: MDP, gamma: float, epsilon: float = 0) -> SparseModel:
    """Check a solver's arguments, and gather them."""
    if not isinstance(world, MDP):
        raise TypeError(
            f"world must be an MDP, not {type(world).__name__}; rl.from_gymnasium(env) makes one if env has "
            "a P table, and rl.worlds.blackjack() is Blackjack's"
        )
    gamma, epsilon = arguments.fraction("gamma", gamma), arguments.fraction("epsilon", epsilon)
    t, shape = world.transitions, (world.n_states + 1, world.n_actions)
    if max(t.reward.max(), -t.reward.min()) > 1e200:
        raise ValueError("world has a reward beyond ±1e200, so its values could overflow")
    pair = t.state * world.n_actions + t.action
    reward = totals(pair, t.probability * t.reward, shape[0] * shape[1]).reshape(shape)
    reward[:-1][~world.offered] = reward[-1] = -np.inf
    reward[np.append(np.diff(world.first[:: world.n_actions]) == 0, True), 0] = 0
    next_state = np.where(t.terminated, world.n_states, t.next_state)
    first = np.append(world.first, [len(pair)] * world.n_actions)
    return SparseModel(reward, t.state, pair, next_state, t.probability, first, gamma, epsilon)


def totals(group: np.ndarray, terms: np.ndarray, size: int) -> np.ndarray:
    """Each group's total. Terms that cancel give exactly 0, lest rounding make a fair bet pay for ever."""
    total = np.bincount(group, terms, size).astype(float, copy=False)
    if terms.min(initial=0) < 0 < terms.max(initial=0):
        total[np.abs(total) < 1e-15 * np.bincount(group, np.abs(terms), size)] = 0
    return total


def chain_of(model: SparseModel, actions: np.ndarray) -> SparseModel:
    """The Markov chain from one action for each state, with exploration. A state that stops has none."""
    chosen = actions[:, None] == np.arange(model.reward.shape[1])
    policy = with_exploration(chosen, model.offered, model.epsilon)
    return markov_chain(model, policy * (actions != STOP)[:, None])


def markov_chain(model: SparseModel, policy: np.ndarray) -> SparseModel:
    """The Markov chain that a policy makes: a model whose one action is to follow that policy."""
    n_states, (states, actions) = len(policy), policy.nonzero()
    reward = totals(states, policy[states, actions] * model.reward[states, actions], n_states)
    probability = policy.ravel()[model.pair] * model.probability
    used = probability.nonzero()[0]
    state = model.state[used]
    first = state.searchsorted(np.arange(n_states + 1))
    return SparseModel(
        reward[:, None], state, state, model.next_state[used], probability[used], first, model.gamma, 0.0
    )


def run(loop: Callable, model: SparseModel, *values: Any) -> Any:
    """Call a plain loop over a model's arrays, compiled if the model is large."""
    if len(model.pair) > LARGE and can_compile():
        from .._engine import jit

        return jit.cached(loop)(*values)
    # Python indexes a memoryview several times faster than an array.
    return loop(*arguments.convert(values, lambda x: x.data if isinstance(x, np.ndarray) else x))
