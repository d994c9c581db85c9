"""What γ = 1 needs: finding the loops in which an episode can go on for ever.

Staying in a loop that pays nothing is the same as stopping, so its states may choose STOP. A state
that cannot make sure of stopping is doomed to pay for ever. Among the policies that are sure to
stop, the Bellman equations have one solution, as they do with a discount.
"""

import numpy as np

from ._bellman import backup, explored, rounding
from ._graph import Graph, has_action, recurring, trapped
from ._iteration import Values, iterate_policies, iterate_values
from ._linear import solve
from ._model import STOP, SparseModel, chain_of, markov_chain


def iterate_undiscounted(model: SparseModel) -> Values:
    """Policy iteration at γ = 1, among the policies that are sure to stop."""
    graph = Graph(model)
    free = graph.closed(model.reward == 0)  # the actions that can go on earning exactly 0
    rests = has_action(free)
    sure_to_stop = graph.reaching(model.offered, rests)
    doomed = ~has_action(sure_to_stop)
    way_out = np.where(rests | doomed, STOP, graph.towards(sure_to_stop, rests))
    # Doomed states keep their actions, so that improving on STOP uncovers any loop there that pays.
    safe = model._replace(reward=np.where(sure_to_stop | doomed[:, None], model.reward, -np.inf))
    try:
        best = iterate_policies(safe, way_out)
    except ValueError:  # just any way out can take too long to evaluate; a slight discount finds a good one
        guess = np.where(way_out == STOP, STOP, iterate_values(safe._replace(gamma=1 - 1e-6)).actions)
        best = iterate_policies(safe, np.where(trapped(chain_of(safe, guess)), way_out, guess))
    if model.reward.max() > 0:
        refuse_cancelling(safe, graph, best, doomed)
    actions = np.where(rests & (best.V <= 0), free.argmax(axis=1), best.actions)
    V = np.where(doomed, -np.inf, best.V)
    return Values(actions, V, backup(model, V), best.advantage)


def refuse_cancelling(model: SparseModel, graph: Graph, best: Values, doomed: np.ndarray) -> None:
    """A loop whose rewards cancel has no total. That matters unless leaving it is always as good."""
    lossless = explored(model, best.advantage + 1000 * rounding(model, best.V)) >= 0
    if model.epsilon:
        lossless = model.offered & has_action(lossless)[:, None]
    # Only a loop that holds a reward can cancel its costs.
    lossless = graph.reaching(lossless, has_action(lossless & (model.reward > 0)))
    behind = doomed | (best.V + 1e-12 * abs(best.V).max() < 0)
    if (states := recurring(graph, lossless, behind)).size:
        raise ValueError(
            f"at gamma=1 the return has no limit: from state {states[0]}, rewards and costs can cancel "
            "each other for ever; use a gamma below 1"
        )


def policy_values(model: SparseModel, policy: np.ndarray) -> np.ndarray:
    """V for any table of action probabilities, even one whose episodes never end."""
    chain = markov_chain(model, policy)
    if model.gamma == 1 and trapped(chain).any():
        return iterate_undiscounted(chain).V
    return solve(chain)[0]
