"""Telling ties from small gaps. Rounding splits a true tie, while a tiny gap adds up over a long episode."""

from contextlib import suppress

import numpy as np

from ..rules import with_exploration
from ._bellman import NEGLIGIBLE, backup, highest, tolerance
from ._iteration import Values
from ._model import SparseModel
from ._undiscounted import policy_values


def share_ties(model: SparseModel, best: Values) -> tuple[np.ndarray, np.ndarray]:
    """Q and the policy that is greedy on it, with tied actions made exactly equal."""
    tied = tied_actions(model, best)
    top = (highest(best.Q) if model.epsilon else best.V)[:, None]
    Q = np.where(tied, top, np.minimum(best.Q, np.nextafter(top, -np.inf)))
    return Q, with_exploration(tied, model.offered, model.epsilon)


def tied_actions(model: SparseModel, best: Values) -> np.ndarray:
    """The actions within rounding of the best, so far as sharing among them still earns V."""
    finite = np.isfinite(best.V)
    V = np.where(finite, best.V, 0)
    # Where every action is worth -inf, they all tie.
    hopeless = np.where(model.offered, np.maximum(best.Q, -1e300), -np.inf)
    gain = np.where(finite[:, None], best.advantage, hopeless)
    gap = highest(gain)[:, None] - gain
    own = np.where(finite & (model.epsilon == 0), best.actions, gain.argmax(axis=1))
    chosen = own[:, None] == np.arange(gain.shape[1])
    size = backup(model._replace(reward=np.where(model.offered, abs(model.reward), 0)), abs(V))
    for share in 1e-13, 1e-16, 1e-19:
        tied = chosen | (gap <= share * size + NEGLIGIBLE * abs(V).max())
        if (tied == chosen).all() or gap[tied].max() < (1 - model.gamma) * tolerance(V):
            return tied
        with suppress(ValueError):  # sharing can close a loop that has no value
            earned = policy_values(model, with_exploration(tied, model.offered, model.epsilon))
            if np.allclose(earned, best.V, rtol=0, atol=tolerance(V)):
                return tied
    return chosen
