"""FrozenLake numbers its actions left, down, right, up: a gridworld's, reversed. A table does not say which.

So a picture of a lake names the order that it assumed, and a policy that is plainly FrozenLake's is refused.
"""

import warnings

import numpy as np

from ..planning import value_iteration
from ..worlds.grid import MOVES, Grid, gridworld

GAMMA = 0.99  # any usual discount ranks the actions nearly alike
IF_REVERSED = (
    "if its actions are FrozenLake's left, down, right and up, but this grid's are up, right, down and left"
)


def order_of_actions(world: Grid) -> str:
    """A caption for a map that FrozenLake could have, and otherwise nothing."""
    if not is_lake(world):
        return ""
    if np.array_equal(world.directions, MOVES[:4]):
        return "Actions 0–3: ↑ → ↓ ←\nnot FrozenLake's order"
    return "Actions 0–3: ← ↓ → ↑\nFrozenLake's order"


def is_lake(world: Grid) -> bool:
    letters = set(world.text) - set(".\n")
    return set("SG") < letters <= set("SGHF") and world.n_actions == 4 and not world.wind.any()


def check_order(world: Grid, policy: np.ndarray, V: np.ndarray | None) -> None:
    """Refuse a policy on a gridworld if, reversed, it arrives more often and makes far fewer mistakes.

    Arriving proves little alone, since about one of a grid's own policies in a hundred does far better
    reversed, by luck: that gets only a warning. Without the policy's own values to judge by, it must
    make no mistake at all when reversed. The margins come from trying many policies of both kinds.
    """
    if not (is_lake(world) and np.array_equal(world.directions, MOVES[:4]) and 16 <= world.n_states <= 1000):
        return
    if mistakes(world, policy, None) < 1e-6:  # it is the best that this grid has
        return
    lakes = [gridworld(world.text, step_reward=0, goal_reward=1, slip=slip) for slip in (0, 2 / 3)]
    as_drawn = [(each, policy) for each in (world, *lakes)]
    in_reverse = [(each, policy[:, ::-1]) for each in lakes]
    arrives, would_arrive = (max(w.arrival_chance(p) for w, p in x) for x in (as_drawn, in_reverse))
    lake_values = V is None or 0 <= V.min() <= V.max() <= 1 + 1e-9
    if lake_values and would_arrive > arrives + 1e-9:
        errs, would_err = (min(mistakes(w, p, V) for w, p in x) for x in (as_drawn, in_reverse))
        if errs > 2 + 2 * would_err and (V is not None or would_err < 1e-6):
            raise ValueError(f"this policy makes sense only {IF_REVERSED}; plot it on rl.from_gymnasium(env)")
    if would_arrive > max(0.5, 4 * arrives):
        advice = "if it is FrozenLake's, plot it on rl.from_gymnasium(env)"
        warnings.warn(f"this policy usually arrives only {IF_REVERSED}; {advice}", stacklevel=3)


def mistakes(world: Grid, policy: np.ndarray, V: np.ndarray | None) -> float:
    """In how many states the policy takes the worst action, judged by `V` or else by the optimal values.

    An action between the worst and the best counts in part. A state with no preference does not count.
    """
    t, V = world.transitions, value_iteration(world, gamma=GAMMA).V if V is None else V
    Q = np.zeros(policy.shape)
    np.add.at(Q, (t.state, t.action), t.probability * (t.reward + GAMMA * V[t.next_state] * ~t.terminated))
    lost, spread = Q.max(axis=1) - (policy * Q).sum(axis=1), np.ptp(Q, axis=1)
    counted = (spread > 1e-12) & (np.ptp(policy, axis=1) > 0)
    return float((lost[counted] / spread[counted]).sum())
