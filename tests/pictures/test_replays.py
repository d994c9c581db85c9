"""Replays: the recording must be what the code did, and its arithmetic must be right."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from _tools.checks.page import read
from _tools.checks.runner import Runner
from _tools.pictures import replay
from _tools.pictures.blocks import as_html
from bs4 import BeautifulSoup

import rlnotes as rl

TINY, CORRIDOR = rl.worlds.tiny_cliff(), rl.gridworld("S.G", goal_reward=10)
SETTINGS = dict(episodes=3, alpha=0.5, gamma=0.9, epsilon=0.2)


@rl.compiled
def sarsa(world, *, episodes, alpha, gamma, epsilon, seed):
    rng, Q = rl.splitmix64(seed), np.zeros((world.n_states, world.n_actions))
    for _ in range(episodes):
        s, terminated = world.reset(rng), False
        a = a_next = rl.choose(Q[s], epsilon, rng)
        while not terminated:
            s_next, reward, terminated, _ = world.step(s, a, rng)
            target = reward
            if not terminated:
                a_next = rl.choose(Q[s_next], epsilon, rng)
                target += gamma * Q[s_next][a_next]
            Q[s][a] = Q[s][a] + alpha * (target - Q[s][a])
            s, a = s_next, a_next


def listed(world, steps):
    Q = np.zeros((world.n_states, world.n_actions))
    for s, a, reward, s_next in steps:
        row = Q[s_next]
        Q[s, a] -= 0.5 * (Q[s, a] - (reward + max(row)))


@pytest.fixture
def record(capsys):
    def record(*arguments, **settings):
        replay(*arguments, **settings)
        return json.loads(capsys.readouterr().out)

    return record


@pytest.fixture(scope="module")
def examples():
    page = read(Path(__file__).with_name("examples.md"))
    runner = Runner(page)
    return [runner.run(block).output for block in page.blocks if block.kind == "replay"]


def values_of(numbers):
    """Each side of a line such as `= 1 + 2 × 3 = 7`, worked out by Python."""
    code = re.sub(r"[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda power: "**" + power[0], " ".join(numbers.split()))
    code = code.translate(str.maketrans("−×≈⁰¹²³⁴⁵⁶⁷⁸⁹", "-*=0123456789", "{}«»"))
    return [eval(side, {"mean": lambda *x: np.mean(x)}) for side in code.split("=")[1:]]


def assert_adds_up(panel):
    """Every line is true, ends in what was written, and marks as read only numbers that the table held."""
    table = dict(enumerate(panel["first"]))
    for frame in filter(lambda frame: "wrote" in frame, panel["frames"]):
        for _, numbers in frame["lines"]:
            sides = values_of(numbers)
            assert sides == pytest.approx(sides[-1:] * len(sides), abs=3e-4 if "≈" in numbers else 1e-9)
            for found in re.findall(r"\{(.*?)\}", numbers):
                assert min(abs(table[i] - float(found.replace("−", "-"))) for i in frame["read"]) < 6e-5
        table |= dict(frame["wrote"])
        assert sides[-1] == pytest.approx(table[frame["entry"]], abs=6e-5)


def test_the_arithmetic_of_every_example_is_true(examples):
    panels = [json.loads(line) for output in examples for line in output.splitlines()]
    assert len(panels) > len(examples) > 5
    for panel in panels:
        assert_adds_up(panel)


@pytest.mark.parametrize("seed", range(5))
def test_a_recording_holds_the_updates_that_the_package_makes(record, seed):
    world = rl.worlds.tiny_cliff(slip=0.2)
    panel = record(sarsa, world, **SETTINGS, seed=seed)
    run = rl.td_control(world, next_value=rl.sampled, choose_first=True, record=True, **SETTINGS, seed=seed)
    assert_adds_up(panel)
    for frame, u in zip(panel["frames"], run.updates, strict=True):
        entry = 4 * u.state + u.action
        assert frame["move"] == [u.state, u.action, u.reward, u.next_state, u.terminated]
        assert frame["wrote"] == [[entry, pytest.approx(u.new, abs=1e-6)]]
        assert set(frame["read"]) == ({entry} if u.terminated else {entry, 4 * u.next_state + u.next_action})


def test_given_actions_are_taken_and_end_the_replay(record):
    panel = record(sarsa, TINY, **SETTINGS, seed=0, actions="up right right down up")
    assert [frame["move"][1] for frame in panel["frames"]] == [0, 1, 1, 2, 0]
    assert [frame["at"] for frame in panel["frames"]][-2:] == [[1, 4], [2, 1]]
    assert len(record(sarsa, TINY, **SETTINGS, seed=0, frames=3)["frames"]) == 3


def test_a_list_of_steps_moves_the_agent_and_a_named_row_counts_as_read(record):
    panel = record(listed, CORRIDOR, [(0, 1, -1, 1), (1, 1, 10, 2)] * 2)
    assert [frame["at"] for frame in panel["frames"]] == [[1, 1], [1, 2], [2, 1], [2, 2]]
    assert panel["frames"][2]["read"] == [1, 4, 5, 6, 7]
    assert panel["frames"][2]["lines"][-1][0] == "Q[s, a] ← Q[s, a] − 0.5 × (Q[s, a] − (reward + max(row)))"
    assert_adds_up(panel)


def test_updates_away_from_the_agent_and_many_at_once(examples):
    *_, several, dyna = ([json.loads(line) for line in output.splitlines()] for output in examples)
    assert ["move" in frame for frame in dyna[0]["frames"][:8]] == [True, False, False, False] * 2
    reward = next(frame for frame in several[1]["frames"] if frame["move"][2] == 1)
    shares = [(0.9 * 0.8) ** k for k in (3, 2, 1, 0)]
    assert sorted(value for _, value in reward["wrote"]) == pytest.approx([0.5 * share for share in shares])
    assert sorted(trace for _, trace in reward["trace"]) == pytest.approx(shares, abs=0.005)


def sweeps(world, form):
    V = np.zeros(3)
    for sweep in range(2):  # noqa: B007
        old = V.copy()
        if form == "at once":
            V[:2] = np.array([-1, 10]) + 0.5 * old[1:]
            continue
        for s in (0, 1):
            values = np.zeros(2)
            for i, a in enumerate([1, 3]):
                for p, s_next, r, _ in world.outcomes(s, a):
                    values[i] += p * (r + 0.5 * old[s_next])
            V[s] = values.max()


@pytest.mark.parametrize("form", ["at once", "in loops"])
def test_sweeps_however_they_are_written(record, form):
    panel = record(sweeps, CORRIDOR, form, per="sweep")
    assert [dict(frame["wrote"]) for frame in panel["frames"]] == [{0: -1, 1: 10}, {0: 4}]
    assert 1 in panel["frames"][1]["read"]
    assert_adds_up(panel)


def swept(world, V):
    new = np.zeros(3)
    for s in (0, 1):
        for a in (1, 3):
            for p, s_next, r, _ in world.outcomes(s, a):
                new[s] += 0.5 * p * (r + V[s_next])
    return new


def rebinds(world):
    V = np.zeros(3)
    for _ in range(2):
        V = swept(world, V)


def test_a_new_table_is_explained_by_the_lines_that_filled_it(record):
    panel = record(rebinds, CORRIDOR)
    second = panel["frames"][1]
    assert (dict(second["wrote"]), second["entry"], second["read"]) == ({0: 0.75, 1: 4}, 0, [0, 1])
    assert len(second["lines"]) == 2
    assert_adds_up(panel)


def averages(world):
    Q = np.arange(12.0).reshape(3, 4)
    Q[0, 1] = -1 + np.array([0.1, 0.1, 0.1, 0.7]) @ Q[1]


def test_an_expectation_is_written_out(record):
    (frame,) = record(averages, CORRIDOR)["frames"]
    assert frame["lines"][0][1].startswith("= −1 + 0.1 × {4} + 0.1 × {5} + 0.1 × {6} + 0.7 × {7} =")


def keeps(world, table):
    Q = table
    Q[0] = np.nan


def idles(world):
    V = np.zeros(3)
    while V[0] == 0:
        pass


def own_choice(world):
    Q, rng = np.zeros((3, 4)), rl.splitmix64(0)
    Q[0, 0] = world.step(0, 0, rng)[1]


@pytest.mark.parametrize(
    ("arguments", "settings", "words"),
    [
        ((rl.sarsa, TINY), {}, "not one of the package's"),
        ((lambda world: 0, TINY), {}, "defined with `def`"),
        ((sarsa, "S.G"), {}, "needs an `rl.MDP`"),
        ((sarsa, rl.worlds.random_walk(19)), {}, "1 by 21"),
        ((sarsa, rl.worlds.maximisation_bias()), {**SETTINGS, "seed": 0}, r"has shape \(3, 10\)"),
        ((sarsa, TINY), {**SETTINGS, "seed": 0, "episodes": 10**6}, "at most 400 frames"),
        ((sarsa, TINY), {**SETTINGS, "seed": 0, "table": "W"}, "no table called `W`"),
        ((sarsa, TINY), {**SETTINGS, "seed": 0, "trace": "z"}, "no `z`"),
        ((sarsa, TINY), {**SETTINGS, "seed": 0, "per": "sweep"}, "no `sweep`"),
        ((sarsa, TINY), {**SETTINGS, "seed": 0, "actions": "up right right down " * 4}, "after 12 of the 16"),
        ((sarsa, TINY), {"actions": "up north"}, "not 'north'"),
        ((sarsa, TINY), {"names": "AB"}, "all 6 states"),
        ((own_choice, CORRIDOR), {"actions": "right"}, "picks every action with `rl.choose`"),
        ((listed, CORRIDOR, [(0, 1, 5, 1)]), {}, "cannot happen in the world"),
        ((keeps, CORRIDOR, {}), {}, "NumPy array of floats"),
        ((keeps, CORRIDOR, np.zeros(3)), {}, "not finite"),
        ((idles, CORRIDOR), {}, "too much work"),
    ],
)
def test_what_cannot_be_recorded_is_refused(arguments, settings, words, monkeypatch):
    monkeypatch.setattr("_tools.pictures.recorder.MOST_TERMS", 30_000)
    with pytest.raises(ValueError, match=words):
        replay(*arguments, **settings)


def test_the_still_picture_shows_the_last_table_and_text_stays_text(capsys):
    Q = replay(sarsa, TINY, **SETTINGS, seed=0, title="<b>it's</b>")
    html = as_html("replay", 'A "table"', output := capsys.readouterr().out)
    shown = {int(i): float(x.replace("−", "-")) for i, x in re.findall(r'data-entry="(\d+)">(.*?)<', html)}
    assert shown == pytest.approx(dict(enumerate(Q[:4].flat)), abs=0.05)
    assert "<b>" not in html
    assert json.loads(BeautifulSoup(html, "html.parser").div["data-replay"])[0]["title"] == "<b>it's</b>"
    for alt, printed, words in [
        ("", output, "needs alt text"),
        ("A", "", "must call"),
        ("A", output + "hello\n", "print nothing else"),
        ("A", output * 3, "at most two"),
    ]:
        with pytest.raises(ValueError, match=words):
            as_html("replay", alt, printed)


def prefers(world):
    theta = np.zeros((6, 4))
    theta[0] += np.array([0.75, -0.25, -0.25, -0.25])


def test_a_table_that_holds_no_values_is_called_by_its_own_words(capsys):
    replay(prefers, TINY, table="theta", holds="preference")
    html = as_html("replay", "An actor", capsys.readouterr().out)
    words = BeautifulSoup(html, "html.parser").get_text()
    assert "4 preferences change. The largest change is to θ[0, up]" in words
    assert "value" not in words and "theta" not in words


def whole_rows(world, form):
    Q = np.arange(12.0).reshape(3, 4)
    if form == "softmax":
        pi = np.exp(Q[0] * 0) / np.exp(Q[0] * 0).sum()
        Q[0] += 0.5 * (np.eye(4)[1] - pi)
    if form == "centred":
        Q[1] -= Q[1].mean()
    if form == "product":
        Q[0] += Q[1] @ np.ones(4)
    if form == "axis":
        Q[0, 1] += Q[1].sum(axis=0) + np.max(-Q[1], axis=0)
    if form == "initial":
        Q[0, 1] += Q[1].max(initial=20)
    if form == "broadcast":
        Q += 2 * Q[1]
    if form == "tiny":
        Q[0, 1] += 1e-6 / 2e-6


@pytest.mark.parametrize(
    ("form", "working"),
    [
        ("softmax", "1 / (1 + 1 + 1 + 1)"),
        ("centred", "mean({4}, {5}, {6}, {7})"),
        ("product", "{4} × 1 + {5} × 1 + {6} × 1 + {7} × 1"),
        ("axis", "{4} + {5} + {6} + {7}"),
        ("initial", "+ 20"),
        ("broadcast", "«17»"),
        ("tiny", "+ 0.5"),
    ],
)
def test_arithmetic_on_whole_rows_is_true(record, form, working):
    panel = record(whole_rows, CORRIDOR, form)
    assert_adds_up(panel)
    assert working in " ".join(numbers for _, numbers in panel["frames"][0]["lines"])


def look_ahead(V, s):
    value = 1 + 0.5 * V[s + 1]
    return value


def through_a_helper(world):
    V = np.zeros(3)
    for sweep in range(2):  # noqa: B007
        old = V.copy()
        for s in (1, 0):
            V[s] = look_ahead(old, s)


def test_a_helper_may_call_an_old_copy_by_the_table_s_name(record):
    panel = record(through_a_helper, CORRIDOR, per="sweep")
    assert [dict(frame["wrote"]) for frame in panel["frames"]] == [{0: 1, 1: 1}, {0: 1.5}]


def renames(world):
    V = np.arange(3.0)
    estimate = V[1]
    G = estimate
    G = 1 + 0.5 * G
    V[0] = G


def test_an_entry_counts_as_read_under_another_name(record):
    assert record(renames, CORRIDOR)["frames"][0]["read"] == [1]


def td_error(V, s):
    target = 1 + 0.5 * V[s + 1]
    return target - V[s]


def by_errors(world):
    V = np.arange(3.0)
    error = td_error(V, 0)
    V[0] += 0.5 * error


def test_a_helper_s_working_comes_before_the_line_that_uses_it(record):
    [frame] = record(by_errors, CORRIDOR)["frames"]
    assert [names.split()[0] for names, _ in frame["lines"]] == ["target", "error", "V[0]"]
