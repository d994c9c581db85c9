"""Value iteration on slippery grids and a random MDP, against QuantEcon at the same accuracy."""

from functools import partial

import numpy as np
from learning import fastest
from quantecon.markov import DiscreteDP
from scipy.sparse import csr_matrix

import rlnotes as rl

GAMMA, ACCURACY = 0.99, 1e-8


def worlds(height, width):
    """An open floor, a long cliff, a frozen lake, rough ground with scattered goals, and no grid at all."""
    floor = ["." * width] * (height - 2)
    yield "open", rl.gridworld(["S".ljust(width, "."), *floor, "G".rjust(width, ".")], slip=0.2)
    yield "cliff", rl.gridworld([*floor, "." * width, "S" + "G".rjust(width - 1, "C")], slip=0.2)
    ice = np.where(np.random.default_rng(0).random((height, width)) < 0.03, "H", "F")
    ice[0, 0], ice[-1, -1] = "S", "G"
    yield "lake", rl.gridworld(list(map("".join, ice)), slip=2 / 3, step_reward=0, goal_reward=1)
    yield "rough", rough_ground(height, width, np.random.default_rng(0))
    yield "random", random_jumps(height * width, np.random.default_rng(0))


def rough_ground(height, width, rng):
    """Three goals at random, and a random cost for leaving each cell."""
    cells = np.full((height, width), ".")
    cells.flat[rng.choice(cells.size, 4, replace=False)] = list("SGGG")
    grid = rl.gridworld(list(map("".join, cells)), slip=0.2)
    outcomes = [[[] for _ in range(grid.n_actions)] for _ in range(grid.n_states)]
    cost = rng.uniform(0.1, 2, grid.n_states).tolist()
    for s, a, p, after, _, ended, _ in zip(*(column.tolist() for column in grid.transitions), strict=True):
        outcomes[s][a].append((p, after, -cost[s], ended))
    return rl.MDP([[listed for listed in actions if listed] for actions in outcomes], start=grid.start)


def random_jumps(n, rng):
    """Four actions with random rewards, each leading to three states at random."""
    rewards, targets = rng.normal(size=(n, 4)).tolist(), rng.integers(n, size=(n, 4, 3)).tolist()
    outcomes = [
        [[(1 / 3, after, rewards[s][a], False) for after in targets[s][a]] for a in range(4)]
        for s in range(n)
    ]
    return rl.MDP(outcomes, start=0)


def for_quantecon(world):
    """The same world in sparse form, with one more state in which ended episodes stay."""
    t, n, pairs = world.transitions, world.n_states, world.offered.size
    pair = np.append(t.state * world.n_actions + t.action, pairs)
    after = np.append(np.where(t.terminated, n, t.next_state), n)
    moves = csr_matrix((np.append(t.probability, 1), (pair, after)))
    rewards = np.bincount(pair, np.append(t.probability * t.reward, 0))
    return DiscreteDP(rewards, moves, GAMMA, *np.divmod(np.arange(pairs + 1), world.n_actions))


def main():
    print(f"{'Value iteration':<22}{'seconds':>8}{'error':>8}   QuantEcon's time over ours (its error)")
    for shape in (60, 100), (200, 300):
        for name, world in worlds(*shape):
            ours, solution = fastest(partial(rl.value_iteration, world, gamma=GAMMA))
            # QuantEcon's epsilon bounds its error by epsilon / 2. Building its model is not timed.
            solve = partial(for_quantecon(world).solve, epsilon=2 * ACCURACY, max_iter=100_000)
            theirs = [fastest(partial(solve, "vi"))]
            theirs += [fastest(partial(solve, "mpi", k=k)) for k in (5, 20, 80)]
            exact = rl.policy_iteration(world, gamma=GAMMA).V
            plain, best = (
                f"{seconds / ours:.1f} ({abs(result.v[:-1] - exact).max():.0e})"
                for seconds, result in (theirs[0], min(theirs, key=lambda run: run[0]))
            )
            label, error = f"{name}, {world.n_states:,} states", abs(solution.V - exact).max()
            print(f"{label:<22}{ours:>8.3f}{error:>8.0e}   value iteration {plain}, fastest {best}")


if __name__ == "__main__":
    main()
