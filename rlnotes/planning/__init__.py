"""Exact answers for a world whose rules are known.

The other files here are private. `_model` holds the world, `_bellman` and `_sweeps` the backups,
`_linear` policy evaluation and `_iteration` the two algorithms. `_undiscounted` and `_graph` deal with
γ = 1, and `_ties` with equally good actions.
"""

from typing import Any, NamedTuple

import numpy as np

from .._engine import arguments
from ..worlds.mdp import MDP
from ._bellman import backup
from ._iteration import first_policy, iterate_policies, iterate_values
from ._model import model_of
from ._ties import share_ties
from ._undiscounted import iterate_undiscounted, policy_values


class Solution(NamedTuple):
    """A policy and its exact values: accurate to 1e-8, or to 1e-11 of the largest value if that is more."""

    V: np.ndarray
    """The expected return from each state. A state with no action is worth 0."""
    Q: np.ndarray
    """The expected return of each action, following the policy afterwards; `-inf` for a missing action."""
    policy: np.ndarray
    """The probability of each action in each state."""
    start_value: float
    """The expected return of an episode: `V`, averaged over the world's start."""


def value_iteration(world: MDP, *, gamma: float, epsilon: float = 0) -> Solution:
    """The best policy and its values, by sweeps of the Bellman optimality backup.

    Cheaper sweeps of the greedy policy come between them, as in modified policy iteration.
    Where sweeps converge too slowly, as they can near γ = 1, policy iteration finishes the job.

    Actions that tie share the policy equally and hold exactly the same value in `Q`, so
    `rl.greedy(Q)` sees the same ties. Values that differ by under 1e-13 of their size tie, unless
    sharing between them would lose more than the stated accuracy.

    At γ = 1, a loop that pays nothing is worth 0. A state that cannot avoid the risk of a loop that
    costs for ever is worth `-inf`; where all its actions are `-inf`, the policy shares them equally.

    Episodes that average over 1e13 steps are beyond floating point. A world in which waiting that
    long for luck is better is refused, unless the gain from each step is too small to see.

    Memory grows with the number of transitions. Without SciPy, as in the browser, a world of over
    4,000 states is refused unless sweeps alone solve it.

    Args:
        world: The MDP to solve. Its rewards must lie within ±1e200.
        gamma: The discount, from 0 to 1.
        epsilon: Above 0, find the best ε-greedy policy, which is where SARSA is heading. Every
            field then includes the exploration, which spreads over the actions that a state offers.

    Raises:
        ValueError: At γ = 1, if any loop pays for ever, even one that the start cannot reach; or if
            a loop's rewards and costs cancel, as +1, −1, +1, … do, and staying in it can be better
            than leaving. Also for a world past the limits above.

    Examples:
        >>> import rlnotes as rl
        >>> best = rl.value_iteration(rl.worlds.cliff(), gamma=1)
        >>> print(round(best.start_value, 3))
        -13.0
        >>> careful = rl.value_iteration(rl.worlds.cliff(), gamma=1, epsilon=0.1)
        >>> print(round(careful.start_value, 3))
        -20.708
    """
    model = model_of(world, gamma, epsilon)
    best = iterate_values(model) if model.gamma < 1 else iterate_undiscounted(model)
    return solution(world, best.V, *share_ties(model, best))


def policy_iteration(world: MDP, *, gamma: float) -> Solution:
    """The best policy and its values, by evaluating and improving a policy until it is stable.

    The answer, the errors and the limits are those of `value_iteration`. At γ = 1 the two share
    one method, since both need a first policy whose episodes end.

    Args:
        world: The MDP to solve.
        gamma: The discount, from 0 to 1.

    Examples:
        >>> import rlnotes as rl
        >>> print(round(rl.policy_iteration(rl.worlds.stairwell(), gamma=0.99).start_value, 4))
        0.5792
    """
    model = model_of(world, gamma)
    best = iterate_policies(model, first_policy(model)) if model.gamma < 1 else iterate_undiscounted(model)
    return solution(world, best.V, *share_ties(model, best))


def evaluate(world: MDP, policy: Any, *, gamma: float) -> Solution:
    """The values of a given policy, by solving its Bellman equations.

    At γ = 1, a loop that pays nothing is worth 0, and any risk of one that costs for ever is worth
    `-inf`. Without SciPy, as in the browser, the world may have at most 4,000 states.

    Args:
        world: The MDP that the policy acts in.
        policy: A table of action probabilities, or one action for each state.
        gamma: The discount, from 0 to 1.

    Raises:
        ValueError: At γ = 1, if the policy has a loop that pays for ever, or whose rewards and costs
            cancel for ever. Also if the world has over 1,000 states and episodes average over 1e13
            (discounted) steps.

    Examples:
        >>> import rlnotes as rl
        >>> world = rl.worlds.cliff()
        >>> policy = rl.epsilon_greedy(rl.value_iteration(world, gamma=1).Q, epsilon=0.1)
        >>> print(round(rl.evaluate(world, policy, gamma=1).start_value, 1))
        -50.8
    """
    model = model_of(world, gamma)
    policy = np.vstack([arguments.policy_table(policy, world.offered), np.zeros(world.n_actions)])
    V = policy_values(model, policy)
    return solution(world, V, backup(model, V), policy)


def solution(world: MDP, V: np.ndarray, Q: np.ndarray, policy: np.ndarray) -> Solution:
    """Leave out the state and the actions that the model added."""
    Q, policy = np.where(world.offered, Q[:-1], -np.inf), policy[:-1] * world.offered
    starts = world.start.nonzero()[0]  # a start that cannot happen must not count, even at -inf
    return Solution(V[:-1], Q, policy, float(world.start[starts] @ V[starts]))
