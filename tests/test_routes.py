"""A route never flatters: not at a tie, under chance, from one of many starts, or at a bad ending."""

import gymnasium as gym
import numpy as np
import pytest

import rlnotes as rl

SETTINGS = {"alpha": 0.5, "gamma": 0.95, "epsilon": 0.1}


@pytest.mark.parametrize(
    ("text", "settings", "action", "route"),
    [
        ("S.G", {}, 1, ((0, 1, 2), 2, True)),
        ("S.G", {"slip": 0.2}, 1, ((0, 1, 2), 2, True)),
        ("S.G", {}, 3, ((0, 0), 1, False)),
        ("S.G", {"slip": 0.2}, 3, ((0, 0), 1, False)),
        ("S.CG", {}, 1, ((0, 1, 0), 2, False)),
        ("S.CG", {"fall": "end"}, 1, ((0, 1, 2), 2, False)),
        ("SHG", {}, 1, ((0, 1), 1, False)),
    ],
)
def test_routes_stop_at_an_ending_or_a_repeat(text, settings, action, route):
    assert rl.gridworld(text, **settings).route([action] * len(text)) == route


@pytest.mark.parametrize("episodes", [0, 1])
def test_an_untrained_table_has_no_route(episodes):
    runs = rl.experiment(rl.q_learning, rl.worlds.dyna_maze(), seeds=5, episodes=episodes, **SETTINGS)
    assert runs.route_shares() == {None: 1}


def test_a_route_stops_at_the_tie_that_leaves_it_to_luck():
    world = rl.gridworld("S..G", slip=0.1)
    assert world.route(rl.greedy([[0, 1, 0, 0], [0, 1, 0, 1], [0, 1, 0, 0], [0] * 4])) == ((0, 1), 1, False)
    assert rl.gridworld("GSH").route([[0, 0.5, 0, 0.5]] * 3) == ((1,), 0, False)


def test_equally_good_ties_keep_their_route():
    world = rl.gridworld(["S" + "." * 39, *["." * 40] * 38, "." * 39 + "G"])
    assert world.route(rl.value_iteration(world, gamma=1).policy)[1:] == (78, True)


@pytest.mark.parametrize(("direct", "step", "arrives"), [(-2, -1, True), (-3, -1, False), (0, 0, False)])
def test_tied_ways_of_different_lengths_must_cost_the_same(direct, step, arrives):
    outcomes = [[[(1, 2, direct, True)], [(1, 1, step, False)]], [[(1, 2, step, True)]], []]
    assert rl.MDP(outcomes, start=0).route([[0.5, 0.5], [1, 0], [0, 0]]).arrives == arrives


def test_tied_ways_that_all_circle_still_show_the_circle():
    policy = [[0, 0.5, 0.5, 0], [0, 0, 1, 0], [0] * 3 + [1], [0, 1, 0, 0], [0, 0, 1, 0], [0] * 3 + [1]]
    assert rl.gridworld("S..\n..G").route(policy) == ((0, 1, 4, 4), 3, False)


def every_way(world, policy, states):
    """The moves and the arrival of each way that ties allow, by trying them all. None is a loop."""
    for action in policy[states[-1]].nonzero()[0]:
        ((_, after, _, ends),) = world.outcomes(states[-1], action)
        if ends:
            yield len(states), bool(world.goals[after])
        else:
            yield from [None] if after in states else every_way(world, policy, [*states, after])


def test_a_route_arrives_only_if_every_way_does_in_as_many_moves():
    world, rng, arrived = rl.gridworld("S..\n...\nH.G"), np.random.default_rng(0), 0
    for _ in range(300):
        policy = rl.greedy(1.0 * (rng.random((9, 4)) < [0.05, 0.7, 0.7, 0.05]))
        policy[[2, 5]], policy[7] = [0, 0, 1, 0], [0, 1, 0, 0]
        route, ways = world.route(policy), set(every_way(world, policy, [0]))
        assert route.arrives == (ways == {(4, True)})
        arrived += route.arrives
    assert 10 < arrived < 290


def test_a_hole_is_no_goal():
    env = gym.make("FrozenLake-v1", is_slippery=False)
    for world in rl.from_gymnasium(env), rl.MDP(env.unwrapped.P, start=0):
        assert world.goals.nonzero()[0].tolist() == [15]
        assert world.route([1] * 16) == ((0, 4, 8, 12), 3, False)
    lake = rl.from_gymnasium(gym.make("FrozenLake-v1"))
    assert rl.experiment(rl.q_learning, lake, seeds=5, episodes=1, **SETTINGS).route_shares() == {None: 1}


def test_goals_can_be_named_and_otherwise_follow_the_rewards():
    outcomes = [[[(1, 1, -1, True)], [(1, 2, -9, True)]], [[(1, 1, 0, True)]], [[(1, 2, 0, True)]]]
    assert rl.MDP(outcomes, start=0).goals.tolist() == [False, True, False]
    assert rl.MDP(outcomes, start=0, goals=[2]).route([1, 0, 0]).arrives
    assert rl.worlds.gambler().goals.nonzero()[0].tolist() == [100]
    nameless = rl.MDP([[[(1, None, 1, True)], [(1, None, -1, True)]]], start=0)
    assert [nameless.route([action]).arrives for action in (0, 1)] == [True, False]
    with pytest.raises(ValueError, match="each of goals"):
        rl.MDP(outcomes, start=0, goals=[3])


def test_where_chance_makes_a_route_misleading_it_is_refused():
    lake = rl.from_gymnasium(gym.make("FrozenLake-v1"))
    for world, policy, chance in [
        (lake, rl.value_iteration(lake, gamma=0.99).policy, 14 / 17),
        (lake, rl.value_iteration(lake, gamma=1).policy, 14 / 17),  # which ties at the start
        (rl.gridworld("S...G", slip=0.6), [1] * 5, 1),
        (rl.gridworld("HHHHH\nS...G\nHHHHH", slip=0.3), [1] * 15, 0.7**4),
    ]:
        assert world.arrival_chance(policy) == pytest.approx(chance)
        with pytest.raises(ValueError, match=f"arrives in {chance:.0%} of episodes.*arrival_chance"):
            world.route(policy)


def test_a_certain_arrival_or_failure_is_exact_and_needs_no_solve(monkeypatch):
    monkeypatch.setattr("rlnotes.planning.evaluate", None)
    world = rl.gridworld("S...G#H", slip=0.2)
    assert world.route([1] * 7).moves == 4
    assert (world.arrival_chance([1] * 7), world.arrival_chance([3] * 7)) == (1, 0)


def test_tied_outcomes_do_not_go_the_agents_way():
    world = rl.worlds.random_walk()
    assert not world.route([0] * 7, start=2).arrives
    assert world.arrival_chance([0] * 7) == pytest.approx(0.5)


def test_several_starts_have_no_one_route():
    taxi = rl.from_gymnasium(gym.make("Taxi-v4"))
    with pytest.raises(ValueError, match=r"300 starts.*arrival_chance"):
        rl.experiment(rl.q_learning, taxi, seeds=2, episodes=1, **SETTINGS).route_shares()
    corners = rl.worlds.four_by_four()
    assert corners.route([3] * 16, start=2) == ((2, 1, 0), 2, True)
    assert corners.arrival_chance([3] * 16) == pytest.approx(3 / 14)


def test_finishing_needs_no_goal_but_allows_no_risk_of_a_loop():
    assert rl.gridworld("SH.").finishes([1, 0, 0])  # the cell that loops is never entered
    assert not rl.gridworld("S.G").finishes([1, 3, 0])
    assert not rl.MDP([[[(1, 0, 0, True), (1e-30, 1, 0, False)]], [[(1, 1, 0, False)]]], start=0).finishes(
        [0, 0]
    )


def test_a_route_adds_up_a_next_state_that_is_listed_twice():
    world = rl.MDP([[[(0.4, 1, 0, True), (0.3, 2, 0, True), (0.3, 2, 1, True)]], [], []], start=0)
    assert world.route([0, 0, 0]).states == (0, 2)


@pytest.mark.parametrize("policy", [[0], [4, 0], np.zeros((2, 4)), -np.ones((2, 4))])
def test_bad_policies(policy):
    with pytest.raises(ValueError, match="policy"):
        rl.gridworld("SG").route(policy)
