"""One contract for every named world, and the values that each is known to have."""

import copy
import pickle
from collections import Counter
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import rlnotes as rl
from rlnotes import worlds

NAMED = [getattr(worlds, name) for name in worlds.__all__]
FINITE = [make for make in NAMED if make not in (worlds.mountain_car, worlds.cart_pole)]


def wander(world, seed):
    rng = rl.splitmix64(seed)
    state, steps = world.reset(rng), []
    for _ in range(200):
        actions = world.offered[state].nonzero()[0] if isinstance(world, rl.MDP) else range(world.n_actions)
        steps.append(step := world.step(state, actions[int(rng.random() * len(actions))], rng))
        assert list(map(type, step)) == [type(state), float, bool, bool] and not step[3]
        state = world.reset(rng) if step[2] else step[0]
    return steps


@pytest.mark.parametrize("make", NAMED)
def test_every_world_steps_alike_and_keeps_no_state(make):
    world = make()
    steps = wander(world, 0)
    assert wander(world, 1) != steps == wander(world, 0) == wander(pickle.loads(pickle.dumps(world)), 0)
    rng = rl.splitmix64(0)
    for action in -1, world.n_actions:
        with pytest.raises(ValueError, match="action must be"):
            world.step(world.reset(rng), action, rng)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("make", FINITE)
def test_every_finite_world_keeps_to_its_model(make):
    world, rng = make(), rl.splitmix64(0)
    acts = world.offered.any(axis=1)
    assert world.start[acts].sum() == pytest.approx(1)
    for state, action in np.argwhere(world.offered):
        outcomes = world.outcomes(state, action)
        assert sum(p for p, *_ in outcomes) == pytest.approx(1)
        step = world.step(state, action, rng)
        assert list(map(type, step)) == [int, float, bool, bool]
        assert step[::2] in [(after, ends) for _, after, _, ends in outcomes]
        assert step[2] or acts[step[0]]
    assert world.start[world.reset(rng)] > 0
    for twin in copy.deepcopy(world), pickle.loads(pickle.dumps(world)):
        assert all(map(np.array_equal, twin.transitions, world.transitions))
        assert not twin.transitions.next_state.flags.writeable
    check_env(rl.to_gymnasium(world))


def at_random(world, gamma):
    return rl.evaluate(world, world.offered / 4, gamma=gamma).V


@pytest.mark.parametrize(
    ("world", "gamma", "value", "moves"),
    [
        (worlds.tiny_cliff(), 1, 7, 4),
        (worlds.stairwell(), 0.99, 0.579172, 9),
        (worlds.cliff(), 1, -13, 13),
        (worlds.windy(), 1, -15, 15),
        (worlds.windy(king_moves=True), 1, -7, 7),
        (worlds.dyna_maze(), 0.95, 0.95**13, 14),
    ],
)
def test_best_routes(world, gamma, value, moves):
    best = rl.value_iteration(world, gamma=gamma)
    assert best.start_value == pytest.approx(value, abs=1e-6)
    assert world.route(best.policy)[1:] == (moves, True)


def test_settings_override_a_worlds_own():
    assert worlds.stairwell().outcomes(24, 1) == [(1, 24, -101, False)]
    assert worlds.stairwell(cliff_reward=-5, fall="end").outcomes(24, 1) == [(1, 25, -5, True)]
    assert worlds.cliff().outcomes(36, 1) == [(1, 36, -100, False)]
    assert len(worlds.cliff(slip=0.1).outcomes(36, 1)) == 3


def test_five_by_five():
    world = worlds.five_by_five()
    assert at_random(world, 0.9)[:5] == pytest.approx([3.3090, 8.7893, 4.4276, 5.3224, 1.4922], abs=5e-5)
    best = rl.value_iteration(world, gamma=0.9).V
    assert best[:5] == pytest.approx([21.9775, 24.4194, 21.9775, 19.4194, 17.4775], abs=5e-5)


def test_four_by_four():
    assert at_random(worlds.four_by_four(), 1)[:4] == pytest.approx([0, -14, -20, -22])


def test_gambler():
    world = worlds.gambler()
    assert rl.value_iteration(world, gamma=1).V[[25, 50, 75]] == pytest.approx([0.16, 0.4, 0.64])
    assert world.offered[97].nonzero()[0].tolist() == [1, 2, 3]


def test_blackjack_values():
    world = worlds.blackjack()
    cautious = rl.evaluate(world, [int(world.hand(s)[0] < 20) for s in range(world.n_states)], gamma=1)
    assert cautious.V[world.state(13, 2, True)] == pytest.approx(-0.277204, abs=1e-6)
    assert cautious.start_value == pytest.approx(-0.350111, abs=1e-6)
    assert (
        world.hand(world.state(21, 1, True, natural=True))
        == world.hand(world.state(21, 1, 1))
        == (21, 1, True)
    )
    with pytest.raises(ValueError, match="no hand"):
        world.state(11, 2, True)


def test_blackjack_deals_and_pays_as_gymnasium_does():
    world, env, rng = (
        worlds.blackjack(),
        gym.make("Blackjack-v1", sab=True).unwrapped,
        np.random.default_rng(0),
    )
    env.reset(seed=0)
    surplus, variance = Counter(), Counter()  # how much oftener each event came than the model says
    for _ in range(4000):
        hand, ends = env.reset()[0], False
        state = world.state(*hand, natural=hand[0] == 21)
        assert world.start[state] > 0
        while not ends:
            action, kind = int(rng.integers(2)), hand[0] == 21
            hand, reward, ends, _, _ = env.step(action)
            listed = world.outcomes(state, action)
            assert (reward, ends) in [outcome[2:] for outcome in listed]
            for paid in -1, 0, 1:
                p = sum(p for p, _, r, _ in listed if r == paid)
                surplus[kind, action, paid] += (reward == paid) - p
                variance[kind, action, paid] += p * (1 - p)
            if not ends:
                state = world.state(*hand)
                assert state in [outcome[1] for outcome in listed]
    assert all(surplus[event] ** 2 <= 16 * abs(variance[event]) + 1e-9 for event in surplus)


@pytest.mark.parametrize(
    ("world", "name", "reach"),
    [
        (worlds.mountain_car(), "MountainCar-v0", [1.2, 0.07]),
        (worlds.cart_pole(), "CartPole-v1", [2.6, 3, 0.25, 3]),
    ],
)
def test_physics_matches_gymnasium(world, name, reach):
    env, rng, endings = gym.make(name).unwrapped, np.random.default_rng(0), set()
    assert world.n_actions == env.action_space.n
    for seed in range(1000):
        env.reset(seed=seed)
        assert world.reset(np.random.default_rng(seed)) == pytest.approx(tuple(env.state), abs=1e-15)
        env.state = state = tuple(rng.uniform(-1, 1, len(reach)) * reach)
        action = int(rng.integers(world.n_actions))
        after, *rest = world.step(state, action, rng)
        assert rest == list(env.step(action)[1:4])
        assert after == pytest.approx(tuple(env.state), abs=1e-14)
        endings.add(rest[1])
    assert endings == {False, True}


def test_random_walks():
    short, long = worlds.random_walk(), worlds.random_walk(19, left_reward=-1)
    assert rl.value_iteration(short, gamma=1).V[1:-1] == pytest.approx(np.arange(1, 6) / 6)
    assert rl.value_iteration(long, gamma=1).V[1:-1] == pytest.approx(np.arange(-9, 10) / 10, abs=1e-8)
    assert (short.start[3], long.start[10], long.n_actions) == (1, 1, 1)


def test_maximisation_bias():
    world = worlds.maximisation_bias()
    assert rl.value_iteration(world, gamma=1).Q[0, :2] == pytest.approx([-0.1, 0])
    assert world.offered.sum(axis=1).tolist() == [2, 10, 0]
    assert world.transitions.reward_sd.tolist() == [0, 0] + [1] * 10


@pytest.mark.parametrize(
    ("make", "name", "value"),
    [
        (worlds.gambler, "p_heads", 2),
        (worlds.random_walk, "n", 0),
        (worlds.maximisation_bias, "sd", -1),
        (worlds.maximisation_bias, "actions", 10**9),
    ],
)
def test_bad_settings_are_named(make, name, value):
    with pytest.raises(ValueError, match=f"^{name} must"):
        make(**{name: value})


class Walk(NamedTuple):
    total: float
    state: Any


def walk(world, *, seed):
    rng, total = rl.splitmix64(seed), 0.0
    state = world.reset(rng)
    for _ in range(100):
        after, reward, terminated, _ = world.step(state, rng.integers(world.n_actions), rng)
        state = world.reset(rng) if terminated else after
        total += reward
    return Walk(total, state)


@pytest.mark.filterwarnings("error")  # a fall back to plain Python would warn
@pytest.mark.parametrize("make", [worlds.mountain_car, worlds.cart_pole, worlds.blackjack])
def test_compiled_code_steps_as_plain_code_does(make):
    compiled, plain = rl.compiled(walk)(make(), seed=0), walk(make(), seed=0)
    assert np.hstack(compiled) == pytest.approx(np.hstack(plain))
