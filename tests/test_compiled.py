"""A reader's own function under `rl.compiled`."""

import os
import signal
import subprocess
import sys
import threading
import warnings
from typing import NamedTuple

import agents
import gymnasium
import numpy as np
import pytest
from learners import assert_same

import rlnotes as rl
from rlnotes import compiling
from rlnotes._engine import jit, progress

SETTINGS = {"episodes": 20, "alpha": 0.5, "gamma": 0.9, "epsilon": 0.1}


def page(tmp_path, code):
    """The names that the code makes, run as a page or a notebook runs it."""
    path, names = tmp_path / "page.py", {"np": np, "rl": rl, "__name__": "__main__"}
    path.write_text(code)
    exec(compile(code, path, "exec"), names)
    return names


def test_a_whole_agent_equals_the_packages_to_the_bit_plain_and_compiled():
    world, seeds = rl.worlds.cliff(slip=0.1), [0, 5, 2**63 - 1]
    theirs, ours = (rl.experiment(f, world, seeds=seeds, **SETTINGS) for f in (agents.sarsa, rl.sarsa))
    assert_same(theirs.fields.values(), ours.fields.values())
    one = agents.sarsa(world, seed=5, **SETTINGS)
    assert type(one) is rl.Run
    assert_same(one, agents.sarsa.__wrapped__(world, seed=5, **SETTINGS))
    assert theirs.settings == SETTINGS | {"max_steps": 10_000}


def test_states_may_be_tuples_of_floats_and_fields_the_readers_own():
    world, learner = rl.worlds.mountain_car(), agents.tile_coded_q_learning
    runs = rl.experiment(learner, world, seeds=2, episodes=3, alpha=0.1)
    plain = learner.__wrapped__(world, seed=1, episodes=3, alpha=0.1)
    assert runs.w[1] == pytest.approx(plain.w) and plain.w.any()
    assert runs.last_state[1] == pytest.approx(plain.last_state)


class Drifting(NamedTuple):
    """A bandit whose arms change as they are pulled."""

    means: np.ndarray
    n_actions: int = 3

    def reset(self, rng):
        return 0

    def step(self, state, action, rng):
        self.means[action] += self.drift(rng, size=0.5)
        return state, self.means[action], False, False

    def drift(self, rng, size=1.0):
        return size * rng.normal()


class Pulled(NamedTuple):
    total: float
    row: np.ndarray


@rl.compiled
def pull(world, *, seed):
    rng, total = rl.splitmix64(seed), 0.0
    for _ in range(10):
        action = rng.choice(np.arange(rng.integers(world.n_actions) + 1))
        total += world.step(world.reset(rng), action, rng)[1]
    return Pulled(total, rng.choice(np.eye(3)))


@pytest.mark.parametrize("numba", [True, False])
def test_each_seed_has_its_own_copy_of_a_world_that_changes(monkeypatch, numba):
    monkeypatch.setattr(compiling, "can_compile", lambda: numba)
    world = Drifting(np.zeros(3))
    runs = rl.experiment(pull, world, seeds=40)
    plain = [pull.__wrapped__(Drifting(np.zeros(3)), seed=seed) for seed in range(40)]
    assert runs.total == pytest.approx([each.total for each in plain]) and not world.means.any()
    assert runs.row.tolist() == [each.row.tolist() for each in plain]
    assert type(pull(world, seed=0)) is Pulled and world.means.any()  # one call changes it, as in Python


def test_a_changed_constant_helper_or_array_is_noticed(tmp_path):
    names = page(tmp_path, "K, A = 1, np.ones(1)\nh = lambda: K\nf = rl.compiled(lambda: h() + A[0])")
    assert names["f"]() == 2
    names["K"] = 2
    assert names["f"]() == 3
    names["A"][0] = 5
    assert names["f"]() == 7
    exec("h = lambda: -K", names)
    assert names["f"]() == 3


def test_a_closures_constant_is_noticed_and_the_same_code_is_compiled_once(monkeypatch):
    def adder(n):
        return rl.compiled(lambda x: x + n)

    assert (adder(1)(1), adder(2)(1)) == (2, 3)
    monkeypatch.setattr(jit, "cached", None)
    assert adder(1)(5) == 6


def test_an_index_out_of_range_is_an_error_that_names_the_seed():
    @rl.compiled
    def stray(world, *, seed, row, index, action):
        world.step(0, action, rl.splitmix64(seed))
        return Pulled(row[seed] + rl.sampled(row, index, 0.0), row)

    world, given = rl.worlds.cliff(), {"row": np.zeros(30), "index": 0, "action": 0}
    with pytest.raises(IndexError, match="seed=30 "):
        rl.experiment(stray, world, seeds=31, **given)
    with pytest.raises(IndexError):
        stray(world, seed=0, **given | {"index": 30})
    with pytest.raises(ValueError, match="action"):
        stray(world, seed=0, **given | {"action": 4})
    assert stray(world, seed=0, **given).total == 0


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("x = np.random.default_rng(seed).random()", "rl.splitmix64"),
        ("x = np.random.rand()", "rl.splitmix64"),
        ("x = random.random()", "rl.splitmix64"),
        ("x = rl.greedy(np.zeros(4))", "rl.choose"),
        ("x = TABLE[seed]", "numbers, tuples and arrays"),
        ("ARRAY[0] = 1", r"\.copy\(\)"),
        ("x = world.route", "reset and step"),
        ("x = np.apply_along_axis(np.sum, 0, ARRAY)", "simple NumPy"),
        ("import math", "outside the function"),
        ("x = np.no_such_function(1)", "simple NumPy"),
        ("Q = [0] * 3; Q[seed] += 0.5", r"start a float at 0\.0"),
        ("Q = [[0] * 2 for _ in range(3)]; Q[1][0] = 0.5; return Q", r"start a float at 0\.0"),
        ("steps = [(0, 0)] * 2; steps[0] = 1, 0.5", r"start a float at 0\.0"),
        ("rewards = [0]; rewards += [0.5]", r"start a float at 0\.0"),
        ("rewards = [0, 0]; rewards[1:] = [0.5]", r"start a float at 0\.0"),
        ("seen = [False] * 3; seen[0] += 2", "one type"),
        ("Q = np.zeros(3, int); Q += 0.5", r"start a float at 0\.0"),
        ("x = (0, -1, 0.5)[seed]", "entries one type"),
        ("x = sum(q for q in ARRAY)", "square brackets"),
        ("x = max(range(2), key=lambda a: a * seed)", "argmax"),
        ("x = []; return x", r"\.append"),
        ("V = {0: 0}; V[seed] = 0.5", r"start a float at 0\.0"),
        ("while seed: x = last if seed > 1 else 0; last = 1", "before the loop"),
        ("Q = np.ones((2, 2)); Q[Q > 0] = 2; return Q", r"np\.where"),
        ("x, *_ = 1, 2, 3", "Name every value"),
        ("print(f'{seed:.2f}')", "one by one"),
        ("x = ARRAY.flat[seed]", "ravel"),
        ("x = np.ones((2, 2)).max(axis=1)", "Loop over the rows"),
        ("x = ARRAY @ np.ones(2, int)", "astype"),
        ("x = np.clip(seed, 0, 1)", r"min\(max"),
        ("x = np.argmax([1.0, 2.0])", r"np\.array"),
    ],
)
def test_code_that_cannot_be_compiled_gets_its_line_and_what_to_write(tmp_path, line, advice):
    code = "import random\nTABLE, ARRAY = {0: 1}, np.ones(2)\n"
    code += f"def helper(world, seed):\n    y = 1\n    {line}\n"
    learner = page(tmp_path, code + "f = rl.compiled(lambda world, *, seed: helper(world, seed))")["f"]
    with pytest.raises(TypeError, match=advice) as raised:
        learner(rl.worlds.cliff(), seed=0)
    message = str(raised.value)
    assert "helper cannot be compiled, at line 5" in message and line in message
    assert len(message) < 700 and raised.value.__suppress_context__


def test_a_setting_that_cannot_be_compiled_is_named():
    with pytest.raises(TypeError, match="alpha cannot be passed"):
        agents.sarsa(rl.worlds.cliff(), seed=0, **SETTINGS | {"alpha": {"start": 0.1}})


def test_a_live_environment_runs_plain_and_says_so_once():
    learner, env = rl.compiled(agents.sarsa.__wrapped__), gymnasium.make("FrozenLake-v1")
    with warnings.catch_warnings(record=True, action="always") as said:
        runs = rl.experiment(learner, env, seeds=2, **SETTINGS)
        one = learner(env, seed=1, **SETTINGS)
    assert len(said) == 1 and "plain Python" in str(said[0].message)
    assert_same(one, rl.sarsa(env, seed=1, **SETTINGS))
    assert runs.steps[1].tolist() == one.steps.tolist()


def test_without_numba_a_watcher_hears_of_each_episode(monkeypatch):
    heard = []
    monkeypatch.setattr(compiling, "can_compile", lambda: False)
    for name, value in {"DELAY": 0, "INTERVAL": 0, "watcher": lambda *news: heard.append(news)}.items():
        monkeypatch.setattr(progress, name, value)
    rl.experiment(agents.sarsa, rl.worlds.stairwell(), seeds=2, **SETTINGS)
    assert sorted(set(heard)) == [(done, 40) for done in range(1, 41)]


def test_progress_never_goes_back_when_a_learner_has_two_worlds(monkeypatch):
    @rl.compiled
    def tested(world, other, *, episodes, seed):
        rng = rl.splitmix64(seed)
        for _ in range(episodes):
            world.reset(rng)
        return other.reset(rng)

    heard = []
    monkeypatch.setattr(compiling, "can_compile", lambda: False)
    for name, value in {"DELAY": 0, "INTERVAL": 0, "watcher": lambda done, _: heard.append(done)}.items():
        monkeypatch.setattr(progress, name, value)
    tested(rl.worlds.cliff(), rl.worlds.cliff(), episodes=3, seed=0)
    assert heard == [1, 2, 3]


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_ends_a_loop_inside_one_seed_and_leaves_nothing_running():
    @rl.compiled
    def spin(x):
        while x != 0:
            x = (x * 3) % 7
        return x

    assert spin(0) == 0
    before, handler = threading.active_count(), signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            spin(1)
    finally:
        timer.join()
        signal.signal(signal.SIGINT, handler)
    assert threading.active_count() == before and spin(7) == 0


@pytest.mark.slow
def test_another_process_loads_the_same_code_from_disk_but_never_changed_code(tmp_path):
    code = """
import collections, rlnotes as rl
Result = collections.namedtuple("Result", "x")
def helper(rng): return {} + rng.integers(1)
result = rl.compiled(lambda seed: Result(helper(rl.splitmix64(seed))))(0)
print(result.x, type(result) is Result)
"""
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_DEBUG_CACHE": "1"}
    for constant, moved, loaded in ((1, "", False), (1, "\n\n", True), (2, "", False)):
        printed = subprocess.check_output(
            [sys.executable, "-c", moved + code.format(constant)], env=env, text=True
        )
        assert printed.endswith(f"{constant} True\n") and ("data loaded" in printed) == loaded


def test_a_variable_that_was_never_set_is_never_quietly_zero():
    @rl.compiled
    def last_target(steps, terminated):
        for t in range(steps):
            if not terminated:
                target = t + 0.5
        return target

    assert last_target(2, False) == 1.5
    for call in (2, True), (0, False):
        with pytest.raises(UnboundLocalError, match="target"):
            last_target(*call)


def test_a_variable_is_unset_only_on_the_paths_that_skip_it():
    @rl.compiled
    def previous(n, first):
        total = 0.0
        for t in range(n):
            if t >= first:
                row = np.full(2, t)
            if t > 0:
                total += row[0] + sum([t for t in range(2)])
        return total

    assert previous(4, 1) == previous.__wrapped__(4, 1) and previous(1, 2) == 0
    with pytest.raises(UnboundLocalError, match="row"):
        previous(4, 2)


def test_an_update_in_place_must_fit_and_python_s_types_serve_as_dtypes():
    @rl.compiled
    def added(n):
        counts = np.zeros((2, 4), dtype=int)
        counts += np.ones(n, int)
        return counts

    assert added(4).tolist() == added(1).tolist() == [[1] * 4] * 2
    for n in 3, 5:
        with pytest.raises(ValueError, match="shape does not fit"):
            added(n)


def test_an_update_in_place_reads_the_old_values_of_an_overlap():
    @rl.compiled
    def shifted(table):
        table[1:] += table[:-1]
        table[:, 0] -= table[::-1, 0]
        table -= table[0]
        return table

    table = np.arange(12.0).reshape(4, 3) ** 2
    assert shifted(table.copy()).tolist() == shifted.__wrapped__(table).tolist()


def test_a_list_takes_what_fits_its_type_and_anything_can_be_reversed():
    @rl.compiled
    def backwards(n):
        rewards, seen = [0.0] * n, [0]
        for t in range(n):
            rewards[t] = t
        for order in range(n), range(0), range(1, n, 3), range(n, 0, -2):
            seen += [t for t in reversed(order)]
        return seen, [r for r in reversed(rewards)], [q for q in reversed(np.arange(n))]

    assert backwards(6) == backwards.__wrapped__(6)


@pytest.mark.parametrize("index", ["m", "1, m", ":, m", "..., m"])
def test_a_mask_of_the_wrong_length_is_an_index_error(tmp_path, index):
    code = f"def f(Q, m):\n    Q[{index}] = 1\n    return Q.sum()\ng = lambda Q, m: Q[{index}].sum()"
    names, fits = page(tmp_path, code), 2 if index == "m" else 3
    for plain in names["f"], names["g"]:
        compiled, table = rl.compiled(plain), np.arange(6.0).reshape(2, 3)
        assert compiled(table.copy(), np.arange(fits) > 0) == plain(table.copy(), np.arange(fits) > 0)
        for length in fits - 1, fits + 1:
            with pytest.raises(IndexError, match="boolean index"):
                compiled(table, np.ones(length, bool))


def test_an_array_of_whole_numbers_takes_no_infinity_or_nan():
    @rl.compiled
    def stored(value):
        Q = np.zeros(2, int)
        Q[0] = value
        return Q[0]

    assert stored(-2.5) == stored.__wrapped__(-2.5)
    for value, error in (-np.inf, OverflowError), (np.nan, ValueError):
        with pytest.raises(error):
            stored(value)
