"""What each task is tried on: cases small enough to work by hand, then seeded ones that vary everything.

A case is a dict of arguments by name, from which each task takes those that its function has.
Two more keys are for the grader. `within` is how far the result may lie from the solution's.
`also` lists changes to the case whose results are right too, where the task leaves a choice.
The cases that are tried last are in `edges.py`.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from ..rng import splitmix64
from .scripted import Episode

Case = dict[str, Any]
Cases = Iterator[Case]
PLAIN = {"alpha": 0.25, "gamma": 0.9, "epsilon": 0.1}


class Dice:
    def __init__(self) -> None:
        self.random = splitmix64(0).random

    def below(self, n: int) -> int:
        return int(n * self.random())

    def values(self, *shape: int) -> np.ndarray:
        """Numbers from −10 to 10."""
        return np.reshape([20 * self.random() - 10 for _ in range(np.prod(shape))], shape)

    def flags(self, n: int) -> np.ndarray:
        return np.array([self.below(4) == 0 for _ in range(n)])

    def episode(self, length: int, states: int, actions: int) -> list[tuple[int, int, float]]:
        return [(self.below(states), self.below(actions), self.below(13) / 2 - 3) for _ in range(length)]


def rows() -> Cases:
    plain = [1, 3], [1, 2, 3, 4], [1, 3, 3, 0], [-2, -1, -5], [0, 0, 0], [7], [0.5, 0.49, -9, 0.5, 0.1, 0.5]
    awkward = [0.0003, 0.0001, 0.0002], [-3e9, -1e9, -2e9], [2, 5, 1, 5, 0, 3, 5, 4, 5, 2, 5]
    for epsilon, row in product([0.1, 0.37, 0.0, 1.0], plain + awkward):
        yield dict(row=np.array(row, float), epsilon=epsilon)


def updates() -> Cases:
    # Terminal rows are not 0, α is not 0.5 and γ is not 1: each of those would hide a mistake.
    for terminated, row in product([False, True], [[3, 5], [-2, -6]]):
        tables = dict(Q=np.array([[2, 1], row], float), other=np.array([[0, 7], [8, 2]], float))
        yield tables | dict(s=0, a=0, r=-1.0, s_next=1, a_next=0, terminated=terminated, **PLAIN)
    settled = dict(Q=np.array([[3.5 + 1e-8, 1], [5, 3]]), other=np.array([[0.0, 7], [5, 2]]))  # a tiny error
    yield settled | dict(s=0, a=0, r=-1.0, s_next=1, a_next=0, terminated=False, **PLAIN)
    dice = Dice()
    shapes = (1, 1), (2, 3), (3, 2), (3, 9), (20, 4)
    for (states, actions), scale, shift, kind in product(shapes, [1, 1e-4, 1e6], [0, -11, 11], range(4)):
        Q, other = (dice.values(2, states, actions) + shift) * scale
        s, a, r = dice.below(states), dice.below(actions), dice.values(1).item() * scale
        s_next = s if dice.below(4) == 0 else dice.below(states)
        case = dict(Q=Q, other=other, s=s, a=a, r=r, s_next=s_next, a_next=dice.below(actions))
        case |= dict(terminated=dice.below(3) == 0, **{name: dice.random() for name in PLAIN})
        if kind == 2:  # the ends of the ranges, where `alpha or 0.1` and its like go wrong
            case[[*PLAIN, "r"][dice.below(4)]] = float(dice.below(2))
        if kind == 3:  # entries that nothing has written to yet
            Q[[s, s_next][dice.below(2)], a] = 0
        yield case


def updates_with_ties() -> Cases:
    """Not for Double Q-learning, which may break a tie as it likes."""
    for terminated, row, s in product([False, True], [[4, 4, 1], [0, 0, 0], [-3, -1, -1]], [0, 1]):
        Q = np.array([[0, 0, 0], row], float)
        yield dict(Q=Q, s=s, a=1, r=9.0, s_next=1, a_next=2, terminated=terminated, **PLAIN)


def all_updates() -> Cases:
    yield from updates()
    yield from updates_with_ties()


def double_updates() -> Cases:
    yield from updates()
    # `other` values the tied actions alike, so every way of breaking the tie gives the same target.
    tables = dict(Q=np.array([[2.0, 1, 0], [4, 1, 4]]), other=np.array([[0.0, 7, 3], [5, 9, 5]]))
    yield tables | dict(s=0, a=0, r=-1.0, s_next=1, terminated=False, **PLAIN)


def scripts() -> Cases:
    small = np.array([[2, 1], [3, 5], [-2, -6]], float)
    endings = (True, False), (False, True), (True, True)  # a goal may be reached just as time runs out
    for steps, ending in product([[(0, 1, -1.0)], [(1, 1, -1.0), (0, 2, 9.0)]], endings):
        yield dict(Q=small, script=[Episode(0, steps, *ending)], episodes=1, **PLAIN)
    dice = Dice()

    def episode(length: int, states: int, actions: int) -> Episode:
        steps = [(dice.below(actions), dice.below(states), dice.below(19) - 9.0) for _ in range(length)]
        return Episode(dice.below(states), steps, *endings[dice.below(5) // 2])

    for episodes, shape in product([2, 3, 5, 12], [(2, 3), (5, 2), (4, 6)]):
        script = [episode(1 + dice.below(6), *shape) for _ in range(episodes)]
        rates = dict(alpha=dice.random(), gamma=dice.random())
        yield dict(Q=dice.values(*shape), script=script, episodes=episodes, **rates)
    for rates in dict(alpha=1.0, gamma=1.0), dict(alpha=0.5, gamma=0.0):
        yield dict(Q=small, script=[episode(5, 3, 2)], episodes=1, **rates)


def sarsa_scripts() -> Cases:
    return (case | dict(redraws=True) for case in scripts())


def q_learning_scripts() -> Cases:
    """Q-learning may draw more than once and take any draw, provided that it updates the action taken."""
    yield from scripts()
    first, *others = (dict(script=[Episode(0, [(a, 1, -1.0)], True, False)]) for a in range(3))
    yield first | dict(Q=np.array([[2.0, 1, 4], [3, 5, 0]]), episodes=1, redraws=True, also=others, **PLAIN)


def reward_lists() -> Cases:
    ahead = ([1.0, 2.0, 4.0, 8.0], 32.0), ([-1.5, 0.0, 7.0, -2.0, 5.0], -3.0), ([-1.0, -1.0, -1.0, 9.0], 0.0)
    for gamma, (rewards, bootstrap), n in product([0.5, 0.9, 1.0, 0.0], ahead, [3, 1, 2, 4]):
        yield dict(rewards=rewards, bootstrap=bootstrap, n=n, gamma=gamma)
    for n, gamma in product([7, 20], [0.97, 0.5]):
        yield dict(rewards=Dice().values(20).tolist(), bootstrap=4.25, n=n, gamma=gamma)


def outcome_lists() -> Cases:
    sure, ending = [(1.0, 1, -1.0, False)], [(1.0, 1, 9.0, True)]
    mixed = [(0.2, 0, 4.0, True), (0.7, 2, -1.0, False), (0.1, 2, -7.5, False)]
    repeated = [(0.125, 1, 0.0, False)] * 2 + [
        (0.25, 1, 3.0, True),
        (0.2, 0, 1.0, False),
        (0.3, 2, 0.0, True),
    ]
    rare = [(0.0, 0, 5.0, False), (0.0001, 2, -100.0, True), (0.9999, 1, -1.0, False)]
    lists = sure, ending, mixed, mixed[::-1], repeated, rare
    for gamma, outcomes in product([0.9, 0.3719, 1.0, 0.0], lists):
        yield dict(outcomes=outcomes, V=np.array([2.0, 5.0, -3.0]), gamma=gamma)


def models() -> Cases:
    def go(s_next: int, r: float) -> list[tuple]:
        return [(1.0, s_next, r, False)]

    def end(r: float) -> list[tuple]:
        return [(1.0, 0, r, True)]

    def case(P: list, gamma: float, theta: float = 1e-9) -> Case:
        # Sweeps in another order stop elsewhere, but every order stops within θ / (1 − γ) of the answer.
        return dict(P=P, gamma=gamma, theta=theta, within=2 * theta / (1 - gamma) if gamma < 1 else theta)

    # Even a sweep that ignores `terminated` settles here, since the last state pays nothing.
    yield case([[[(1.0, 1, 4.0, True)]], [[(1.0, 2, 2.0, True)]], [[(1.0, 2, 0.0, True)]]], 0.6)
    # No state can be reached twice in these, so even code that has lost its discount comes to an end.
    gamble = [(0.2, 2, 9.0, True), (0.8, 2, -1.0, False)]
    for gamma in 0.6, 1.0:
        yield case([[go(1, 1.0)], [end(2.5), end(4.0)]], gamma)
        yield case([[go(1, -1.0)], [go(2, -1.0)], [end(-2.5)]], gamma)
        yield case([[end(1.0)], [go(0, 0.0), go(2, 2.0), gamble], [go(0, -4.0), end(-7.0)]], gamma)
        yield case([[end(-1e7 * k) for k in (4, 6, 2, 5, 3, 1)], [go(0, 1.0)]], gamma)
    # One value is right after a sweep, and the other takes many, from below or from above.
    for r in 1.0, -1.0:
        yield case([[go(0, r)], [end(4.0)]], 0.5)
        yield case([[end(4.0)], [go(1, r)]], 0.5)
    yield case([[go(0, 1.0)], [go(1, -1.0)]], 0.5)  # the changes cancel
    yield case([[go(1, 1.0)], [end(-4.0)], [go(0, -0.25)]], 0.5)  # the second sweep changes only signs
    yield case([[[(0.7, 0, -2.0, False), (0.3, 1, -1.0, False)]], [end(-3.0), go(0, -1.0)]], 0.75)
    slips = [(1 / 3, 1, -1.0, False)] * 2  # two ways to the same outcome
    yield case([[[*slips, (1 / 3, 0, 2.0, True)]], [end(0.7)]], 0.5)
    # With only one value on the move, the order is of no account, and θ fixes the number of sweeps.
    yield case([[go(0, 1.0)]], 0.9, 0.1) | dict(within=0.1)
    yield case([[end(4.0)], [go(1, -1.0)], *[[end(2.0)]] * 4], 0.9, 0.01) | dict(within=0.01)
    yield case([[go(0, 1.0), end(4.0)]], 0.9)
    yield case([[go(0, 1.0)]], 0.99, 1e-6)  # over a thousand sweeps


def bandits() -> Cases:
    def case(values: Any, counts: Any, c: float) -> Case:
        return dict(values=np.array(values, float), counts=np.array(counts), t=int(sum(counts)) + 1, c=c)

    for c, values in product([2.0, 0.5], [[1, 0.5], [0, 3], [3, 0], [-4, -1]]):
        yield case(values, [8, 1], c)
    for c, values in product([2.0, 0.0], [[5, 0, 1], [0, -3, 1], [7, 5, -1], [1e12, 0, 1]]):
        yield case(values, [2, 0, 1], c)
    for values, tries in ([0, 0, 0], [0, 0, 0]), ([0, 3, 0], [0, 1, 0]):
        either = [dict(counts=1 - np.eye(3, dtype=int)[a]) for a in range(3) if tries[a] == 0]
        yield case(values, tries, 2.0) | dict(also=either)
    # Only the winner is seen. So the scores are nearly level, and any change to a bonus picks another.
    dice = Dice()
    for arms, spread, _ in product([2, 3, 10], [3, 1, 0.3, 0.1, 0.01], range(12)):
        counts = np.array([1 + dice.below(2 ** (1 + dice.below(6))) for _ in range(arms)])
        c = [0.5, 2.0, 3.0][dice.below(3)]
        level = dice.below(9) - 4 - c * np.sqrt(np.log(counts.sum() + 1) / counts)
        yield case(np.round(level + spread * dice.values(arms) / 10, 4), counts, c)


def logged_episodes() -> Cases:
    target = np.array([[0.9, 0.1, 0.0], [0.2, 0.3, 0.5]])
    behaviour = np.array([[0.5, 0.25, 0.25], [0.01, 0.39, 0.6]])
    dice = Dice()
    episodes = [[(0, 0, 5.0)], [(0, 0, -1.0), (0, 1, 9.0)], [(1, 0, 2.0), (0, 0, 0.0), (1, 0, 2.0)]]
    episodes += [[(0, 0, 1.0), (0, 2, 4.0), (1, 1, 3.0)]]  # the target policy never takes the second action
    episodes += [dice.episode(length, 2, 2) for length in (4, 7, 30)]
    for gamma, episode in product([0.9, 0.37, 1.0, 0.0], episodes):
        yield dict(episode=episode, target=target, behaviour=behaviour, gamma=gamma)
    rare = np.array([[0.0001, 0.9999]])
    for a in 0, 1:  # a tiny ratio and a huge one: neither may be clipped
        yield dict(episode=[(0, a, 5.0)], target=rare, behaviour=rare[:, ::-1], gamma=0.9)


def feature_steps() -> Cases:
    for terminated in False, True:
        vectors = dict(w=np.array([2.0, -1.0]), x=np.array([1.0, 0.5]), x_next=np.array([3.0, 1.0]))
        yield vectors | dict(r=-1.0, terminated=terminated, **PLAIN)
    dice = Dice()
    for size, scale, kind in product([1, 3, 12], [1, 1e-4, 1e6], range(6)):
        w, x, x_next = dice.values(3, size)
        case = dict(w=w * scale, x=x, x_next=x_next, r=dice.values(1).item() * scale)
        case |= dict(terminated=dice.below(3) == 0, alpha=dice.random(), gamma=dice.random())
        unusual = dict(x_next=x.copy()), dict(r=0.0), dict(gamma=0.0), dict(gamma=1.0), dict(x=1.0 * (x > 0))
        yield case | (unusual[kind - 1] if kind else {})


def batches() -> Cases:
    tables = dict(
        next_online=np.array([[4.0, 1, 0], [-1, -7, -3]]), next_target=np.array([[2.0, 5, 3], [-4, -2, -6]])
    )
    neither, first = np.array([False, False]), np.array([True, False])
    for terminated, truncated in (neither, neither), (first, neither), (neither, first), (first, first):
        flags = dict(terminated=terminated, truncated=truncated)
        yield tables | flags | dict(rewards=np.array([-1.0, 9.0]), gamma=0.9)
    dice = Dice()
    for (size, actions), gamma in product([(1, 2), (3, 3), (5, 1), (8, 6), (40, 2)], [0.99, 0.37, 1.0, 0.0]):
        online, target = 100 * dice.values(2, size, actions)
        rewards = size * dice.values(size)
        flags = dict(terminated=dice.flags(size), truncated=dice.flags(size))
        yield flags | dict(rewards=rewards, next_online=online, next_target=target, gamma=gamma)


def policy_episodes() -> Cases:
    small = np.array([[0.0, 0.0], [1.0, 0.0]])
    for episode in [(0, 1, 4.0)], [(0, 1, -1.0), (1, 0, 9.0)], [(0, 1, -1.0), (0, 1, -1.0), (0, 0, 9.0)]:
        yield dict(theta=small, episode=episode, gamma=0.9)
    dice = Dice()
    for shape, length, gamma in product([(1, 3), (3, 2), (4, 5)], [2, 5, 25], [0.9, 0.37, 1.0, 0.0]):
        yield dict(theta=dice.values(*shape) / 4, episode=dice.episode(length, *shape), gamma=gamma)
    for shift in 30, -30:  # only the differences between preferences count
        yield dict(theta=small + shift, episode=[(1, 1, 4.0)], gamma=0.9)


def rollouts() -> Cases:
    def case(
        rewards: np.ndarray, states: np.ndarray, last: np.ndarray, terminated: Any, truncated: Any
    ) -> Case:
        """`states` holds the values along the way. An episode that stops arrives at `last` instead."""
        flags = dict(terminated=np.array(terminated, bool), truncated=np.array(truncated, bool))
        next_values = np.where(flags["terminated"] | flags["truncated"], last, states[1:])
        return flags | dict(rewards=rewards, values=states[:-1], next_values=next_values)

    small = np.array([-1.0, 9.0]), np.array([2.0, 5.0, 3.0]), np.array([-4.0, 7.0])
    for flags in product([[0, 0], [0, 1], [1, 0]], repeat=2):
        yield case(*small, *flags) | dict(gamma=0.9, lam=0.25)
    dice = Dice()
    for n, gamma, lam in product([1, 5, 30], [0.99, 0.37, 1.0, 0.0], [0.95, 0.4, 1.0, 0.0]):
        values = dice.values(n), dice.values(n + 1), dice.values(n)
        yield case(*values, dice.flags(n), dice.flags(n)) | dict(gamma=gamma, lam=lam)
    yield case(dice.values(60), dice.values(61), dice.values(60), [0] * 60, [0] * 60) | dict(
        gamma=0.99, lam=0.95
    )
