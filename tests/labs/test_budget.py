"""Code that never ends is stopped, and slow code that does end is not."""

import contextlib
import subprocess
import sys

import numba
import pytest
from grading import update

from rlnotes.labs import TASKS, check


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True: print(np.max(Q))",
        "sum(x for x in iter(int, 1))",
        "while True:\n  try: Q[99] = 0\n  except: pass",
        "def f():\n  return 1\nwhile True:\n  try: f()\n  except: continue",
        "try:\n  while True: pass\nexcept: pass",
        "try:\n  while True: pass\nfinally:\n  return",
        "kept = []\nwhile 1:\n try: 1 / 0\n except BaseException as e: kept.append(e)",
    ],
)
def test_an_endless_loop_is_stopped(body, capsys):
    assert "never ends" in update(body).mistake
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("path", ["/home/me/rl-packages/lab.py", "/env/site-packages/mine.py"])
def test_an_endless_loop_is_stopped_wherever_its_file_is(path):
    names = {}
    exec(compile("def spin(*_):\n    while True: pass", path, "exec"), names)
    assert "never ends" in check("q-update", names["spin"]).mistake


def test_another_tracer_is_put_back_and_ctrl_c_gets_through():
    def tracer(*_):
        return None

    with contextlib.ExitStack() as stack:
        stack.callback(sys.settrace, sys.gettrace())
        sys.settrace(tracer)
        update("while True: pass")
        with pytest.raises(KeyboardInterrupt):
            update("raise KeyboardInterrupt")
        assert sys.gettrace() is tracer


def test_the_grader_needs_only_numpy_and_an_import_is_not_taken_for_a_loop():
    code = """
import sys
from rlnotes.labs import TASKS, check
assert all(check(name, task.function) for name, task in TASKS.items())
assert not {"numba", "matplotlib", "scipy", "tqdm", "gymnasium"} & sys.modules.keys()
def importing(*step):
    import scipy.sparse
    TASKS["q-update"].function(*step)
assert check("q-update", importing)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_compiling_is_not_taken_for_a_loop():
    assert check("q-update", numba.njit(TASKS["q-update"].function))
