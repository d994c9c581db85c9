import collections
import dataclasses
import functools
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tracemalloc
import types
from pathlib import Path

import gymnasium
import numba
import numpy as np
import pytest
import scipy.stats
from hypothesis import given, settings
from hypothesis import strategies as st
from learners import CONTROL, assert_same, random_world, uniform

import rlnotes as rl
from rlnotes._engine import jit, progress
from rlnotes.learners import training

CLIFF = {"episodes": 50, "alpha": 0.5, "gamma": 1, "epsilon": 0.1}
COMPILED = CONTROL | {
    "td_control": functools.partial(
        rl.td_control, next_value=rl.best, ties="first", generator=rl.mulberry32, epsilon=0.2
    ),
    "td_prediction": rl.td_prediction,
    "mc_prediction": rl.mc_prediction,
}


def assert_rows_are_single_runs(runs, learner, world, **given):
    for k, seed in enumerate(runs.seeds):
        assert_same((runs.tables[k], runs.returns[k], runs.steps[k]), learner(world, seed=seed, **given))


@pytest.mark.parametrize("name", COMPILED)
@pytest.mark.parametrize("counted", [False, True])
@settings(derandomize=True, max_examples=8, deadline=None)
@given(st.integers(0, 1000), st.sets(st.integers(0, 2**32 - 1), min_size=1, max_size=5), st.integers(1, 4))
def test_compiled_rows_equal_plain_runs_bit_for_bit(name, counted, world_seed, seeds, n_threads):
    world = random_world(world_seed, n_actions=5)
    given = {
        "episodes": 15,
        "alpha": np.linspace(0.9, 0.1, 15),
        "gamma": 0.95,
        "max_steps": 12,
        "initial": 0.5,
    }
    if counted:
        given |= {"alpha": rl.per_visit(power=0.7)} | (
            {"epsilon": rl.per_visit(scale=2)} if name in CONTROL else {}
        )
    if "prediction" in name:
        given["policy"] = uniform(world)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jit, "thread_count", lambda: n_threads)
        patch.setattr(training, "for_python", None)  # the plain loop must not be what answers
        runs = rl.experiment(COMPILED[name], world, seeds=seeds, **given)
    assert_rows_are_single_runs(runs, COMPILED[name], world, **given)


@pytest.mark.parametrize("learner", [rl.sarsa, rl.q_learning, rl.expected_sarsa])
@pytest.mark.parametrize("slip", [0, 0.2])
def test_rows_equal_plain_runs_on_grids(learner, slip):
    world = rl.worlds.cliff(slip=slip)
    runs = rl.experiment(learner, world, seeds=np.array([0, 3, 2**64 - 1], np.uint64), **CLIFF)
    assert_rows_are_single_runs(runs, learner, world, **CLIFF)


@pytest.mark.parametrize(
    ("learner", "world", "more"),
    [
        (rl.sarsa, gymnasium.make("FrozenLake-v1"), {}),
        (rl.td_control, rl.worlds.stairwell(), {"next_value": lambda row, *_: row.mean()}),
        (rl.td_control, rl.worlds.stairwell(), {"next_value": rl.best, "generator": np.random.default_rng}),
        (
            functools.wraps(rl.sarsa)(lambda world, **given: rl.q_learning(world, **given)),
            rl.worlds.cliff(),
            {},
        ),
    ],
)
def test_what_cannot_be_compiled_runs_plain(learner, world, more):
    runs = rl.experiment(learner, world, seeds=3, **CLIFF, **more)
    assert_rows_are_single_runs(runs, learner, world, **CLIFF, **more)


def python(code, **options):
    prelude = f"""
import sys, rlnotes as rl
def run(seeds=3, **more):
    return rl.experiment(rl.q_learning, rl.worlds.cliff(), seeds=seeds, **{CLIFF} | more)
"""
    return subprocess.Popen(
        [sys.executable, "-c", prelude + code], stdout=subprocess.PIPE, text=True, **options
    )


def test_importing_is_light_and_numba_is_optional():
    heavy = "print({'numba', 'scipy', 'matplotlib', 'tqdm', 'gymnasium'} & set(sys.modules))"
    printed = python(f"{heavy}; sys.modules['numba'] = None; print(run().Q.sum())").communicate()[0]
    assert printed.split() == [
        "set()",
        str(rl.experiment(rl.q_learning, rl.worlds.cliff(), seeds=3, **CLIFF).Q.sum()),
    ]


@pytest.mark.slow
def test_an_edit_to_anything_the_loop_calls_is_never_answered_from_the_cache(tmp_path):
    package = shutil.copytree(
        Path(rl.__file__).parent, tmp_path / "rlnotes", ignore=shutil.ignore_patterns("__pycache__")
    )
    code = f"print(run().Q[0].sum(), rl.q_learning(rl.worlds.cliff(), seed=0, **{CLIFF}).Q.sum())"
    seen = set()
    for file, old, new in [
        ("rules.py", "", ""),
        ("rules.py", "q + alpha *", "q + 0.5 * alpha *"),
        ("rng.py", "z >> 27", "z >> 26"),
    ]:
        (package / file).write_text((package / file).read_text().replace(old, new))
        compiled, plain = (
            python(code, cwd=tmp_path, env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"})
            .communicate()[0]
            .split()
        )
        assert compiled == plain and compiled not in seen
        seen.add(compiled)
    assert list(package.rglob("*.nbc")), "nothing was cached, so nothing was shown"


@pytest.mark.slow
def test_a_damaged_or_unwritable_cache_costs_only_time(tmp_path):
    def total(before=""):
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        return float(python(before + "print(run().Q.sum())", env=env).communicate()[0])

    right = total()
    for kind in ("*.nbc", "*.nbi"):
        [file] = tmp_path.rglob(kind)
        file.write_bytes(b"")
        assert total() == right and file.stat().st_size > 0
    file.unlink()
    no_room = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)); "
    assert total(no_room) == right


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_stops_a_long_experiment():
    code = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
rl._engine.progress.watcher = lambda *_: print("running", flush=True)
run(2, episodes=10**6, epsilon=1, alpha=0.1)
"""  # left alone it would take minutes
    process = python(code, stderr=subprocess.PIPE)
    try:
        assert process.stdout.readline() == "running\n"
        process.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in process.communicate(timeout=20)[1]
    finally:
        process.kill()


@pytest.mark.parametrize("terminal", [True, False])
def test_the_bar_shows_in_a_terminal_only(monkeypatch, capsys, terminal):
    monkeypatch.setattr(progress, "DELAY", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    rl.experiment(rl.q_learning, rl.worlds.cliff(), seeds=3, **CLIFF)
    printed = capsys.readouterr()
    assert printed.out == "" and ("episodes" in printed.err) == terminal


def test_memory_stays_within_twice_the_results():
    world = rl.worlds.cliff()
    rl.experiment(rl.q_learning, world, seeds=2, **CLIFF)
    tracemalloc.start()
    runs = rl.experiment(rl.q_learning, world, seeds=2000, **CLIFF)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * (runs.Q.nbytes + runs.returns.nbytes + runs.steps.nbytes)


@pytest.mark.parametrize("compiled", [True, False])
def test_overflow_is_an_error_with_and_without_numba(monkeypatch, compiled):
    monkeypatch.setattr(training, "can_compile", lambda: compiled)
    world = rl.MDP(
        [
            {0: [(1, 1, -1e308, False)]},
            {0: [(1, 0, -1e308, False)], 4: [(1, 2, -1e308, False)]},
            {3: [(1, 0, -1e308, False)]},
        ],
        start=0,
    )
    with pytest.raises(ValueError, match="overflowed"):
        rl.experiment(rl.sarsa, world, seeds=2, max_steps=50, **CLIFF)


@pytest.mark.parametrize(
    ("change", "error", "words"),
    [
        ({"seeds": 0}, ValueError, "seeds"),
        ({"seeds": []}, ValueError, "seeds"),
        ({"seeds": [4, 7, 4]}, ValueError, "holds 4 2 times"),
        ({"seeds": 2.5}, TypeError, "seeds"),
        ({"seeds": [1, -1]}, ValueError, "seeds"),
        ({"seeds": range(10**12)}, ValueError, "seeds"),
        ({"seeds": 10**6, "episodes": 10**6}, ValueError, "memory"),
        ({"seeds": 2, "seed": 1}, TypeError, "seeds, not seed"),
        ({"seeds": 2, "alpha": 7}, ValueError, "alpha"),
    ],
)
def test_bad_experiments_are_refused(change, error, words):
    with pytest.raises(error, match=words):
        rl.experiment(rl.sarsa, rl.worlds.cliff(), **CLIFF | change)


@pytest.mark.parametrize("n", [2, 3, 20, 1000, 100_000])
def test_without_skew_the_interval_is_students(n):
    values = scipy.stats.norm.ppf((np.arange(n) + 0.5) / n)
    summary = rl.summarise(values)
    interval = scipy.stats.t.interval(0.95, n - 1, values.mean(), scipy.stats.sem(values))
    assert (summary.low, summary.high, summary.sd) == pytest.approx((*interval, values.std(ddof=1)), rel=1e-5)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("n", "least"), [(10, 0.93), (30, 0.945)])  # Student's covers 0.90 and 0.93
def test_the_interval_covers_the_mean_of_a_skewed_measure(sign, n, least):
    summary = rl.summarise(sign * np.random.default_rng(0).exponential(size=(n, 20_000)))
    assert least < ((summary.low < sign) & (sign < summary.high)).mean() < 0.965


@pytest.mark.parametrize(
    ("values", "printed"),
    [
        ([-12, -14] * 50, "-13.00 (95% interval -13.20 to -12.80, sd 1.01, 100 runs)"),
        ([0.001, 0.003] * 50, "0.0020 (95% interval 0.0018 to 0.0022, sd 0.0010, 100 runs)"),
        ([0.951, 0.953] * 50, "0.9520 (95% interval 0.9518 to 0.9522, sd 0.0010, 100 runs)"),
        ([0.3, 0.1 + 0.2], "0.30 (the same in all 2 runs)"),
        ([0], "0.00 (from only one, so no interval)"),
        ([-np.inf, 2, 2], "-inf (1 of 3 runs are infinite, and the rest give 2.00 (the same in all 2 runs))"),
    ],
)
def test_a_summary_prints_what_it_knows(values, printed):
    assert str(rl.summarise(values)) == printed


def test_the_greedy_return_has_the_runs_own_discount_and_counts_who_never_finishes():
    world, given = rl.worlds.dyna_maze(), CLIFF | {"episodes": 0, "gamma": 0.95}
    untrained = rl.experiment(rl.q_learning, world, seeds=2, **given)
    exact = rl.evaluate(world, uniform(world), gamma=0.95).start_value
    assert untrained.greedy_return().mean == pytest.approx(exact) and exact < 0.01
    assert untrained.greedy_return(gamma=1).mean == pytest.approx(1)
    assert (untrained.greedy_return().unfinished, untrained.route_shares()) == (0, {None: 1})
    upwards = np.tile([1, 0, 0, 0], (world.n_states, 1))
    stuck = rl.experiment(rl.q_learning, world, seeds=2, initial=upwards, **given).greedy_return()
    assert str(stuck).endswith("2 of 2 may never finish")


def test_every_field_is_stacked_and_the_settings_are_remembered():
    Result = collections.namedtuple("Result", "Q total name path")

    def learner(world, *, seed, arms, scale=2):
        return Result(np.full(arms, seed), scale * seed / 4 if seed else 0, f"run {seed}", [0] * seed)

    runs = rl.experiment(functools.partial(learner, arms=3), None, seeds=3)
    assert runs.Q.tolist() == [[0] * 3, [1] * 3, [2] * 3] and runs.total.tolist() == [0, 0.5, 1]
    assert runs.name.tolist() == ["run 0", "run 1", "run 2"]
    assert [len(path) for path in runs.path] == [0, 1, 2]
    assert runs.settings == {"arms": 3, "scale": 2}
    assert pickle.loads(pickle.dumps(runs)).total.tolist() == [0, 0.5, 1]
    with pytest.raises(AttributeError, match="no returns: the learner gave Q, total, name, path"):
        runs.online_return()
    with pytest.raises(TypeError, match="named tuple"):
        rl.experiment(lambda world, seed: (1, 2), None, seeds=2)


@pytest.mark.parametrize("live", [False, True])
def test_a_score_agrees_with_the_exact_value(live):
    world = rl.worlds.stairwell(slip=0.1)
    policy = rl.epsilon_greedy(rl.value_iteration(world, gamma=0.9).Q, epsilon=0.1)
    scored = rl.score(rl.to_gymnasium(world) if live else world, policy, episodes=500, gamma=0.9, seed=0)
    assert abs(scored.mean - rl.evaluate(world, policy, gamma=0.9).start_value) < 4 * scored.sd / 500**0.5


def test_a_score_takes_a_function_of_any_state_and_counts_cut_episodes():
    coasting = rl.score(rl.worlds.mountain_car(), lambda state, rng: 1, episodes=3, seed=0, max_steps=20)
    assert str(coasting) == "-20.00 (the same in all 3 episodes); 3 of 3 were cut short"
    pushed = rl.score(gymnasium.make("CartPole-v1"), lambda state, rng: 0, episodes=5, seed=0)
    assert 5 < pushed.mean < 15 and pushed.unfinished == 0
    with pytest.raises(TypeError, match="must be a function"):
        rl.score(rl.worlds.cart_pole(), [0, 1], episodes=1, seed=0)


def test_a_seed_whose_route_would_mislead_is_counted_by_what_really_happens():
    def shares(world, *actions):
        Q = np.eye(4)[np.repeat(actions, world.n_states)].reshape(len(actions), -1, 4)
        return rl.Runs(world, range(len(actions)), {}, {"Q": Q}).route_shares()

    corridor = rl.gridworld("S..G", slip=0.2)  # pushing up or down, the agent slips along it
    assert list(shares(corridor, 3, 0, 2, 1).items()) == [(3, 0.25), ("by chance", 0.5), (None, 0.25)]
    assert shares(rl.gridworld("HHHHH\nS...G\nHHHHH", slip=0.3), 1) == {None: 1}


def test_runs_summarise_both_returns_and_their_routes():
    world = rl.worlds.cliff()
    runs = rl.experiment(rl.q_learning, world, seeds=10, **CLIFF | {"episodes": 500})
    assert runs.online_return(last=7).mean == pytest.approx(runs.returns[:, -7:].mean())
    assert (runs.greedy_return().mean, runs.route_shares()) == (pytest.approx(-13), {13: 1})
    stuck = rl.experiment(
        rl.q_learning, world, seeds=2, initial=np.tile([1, 0, 0, 0], (48, 1)), **CLIFF | {"episodes": 0}
    )
    assert (stuck.greedy_return().mean, stuck.route_shares()) == (-np.inf, {None: 1})


def test_other_peoples_named_tuples_still_compile():
    rl.experiment(rl.sarsa, rl.worlds.cliff(), seeds=2, **CLIFF)
    theirs = collections.namedtuple("Theirs", "step random")(1, 2.0)
    assert numba.njit(lambda record: record.step + record.random)(theirs) == 3


@dataclasses.dataclass
class Agent:
    """A learner that cannot be hashed, and plays `fewer` episodes with each further seed."""

    fewer: int

    def __call__(self, world, *, seed):
        return rl.sarsa(world, seed=seed, **CLIFF | {"episodes": 2 - self.fewer * seed})


def test_any_callable_is_a_learner_if_its_results_keep_their_size():
    world = rl.worlds.cliff()
    assert np.array_equal(rl.experiment(Agent(0), world, seeds=2).Q[1], Agent(0)(world, seed=1).Q)
    with pytest.raises(ValueError, match=r"seed 1 gave shape \(1,\) in place of \(2,\)"):
        rl.experiment(Agent(1), world, seeds=2)


def test_a_learner_may_give_an_object_of_its_own():
    def learner(world, *, seed):
        return types.SimpleNamespace(world=world, **rl.sarsa(world, seed=seed, **CLIFF)._asdict())

    runs = rl.experiment(learner, world := rl.worlds.stairwell(), seeds=2)
    assert np.array_equal(runs.Q[1], learner(world, seed=1).Q) and runs.world is world
    assert runs.fields["world"].tolist() == [world, world]
