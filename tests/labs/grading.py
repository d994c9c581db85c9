"""What the labs' tests share: settings, and grading code that is held as text."""

from rlnotes.labs import TASKS, check
from rlnotes.labs.catalogue import define

TRAINING = dict(episodes=200, alpha=1, gamma=0.9, epsilon=0.5, seed=0)
RIGHT_UPDATE = "Q[s, a] += alpha * (r + gamma * m - Q[s, a])"


def grade(name, code):
    return check(name, define(code)[TASKS[name].function.__name__])


def update(body):
    """Grade a q_update with this body, in which `m` is the next row's max, or 0 on a terminal step."""
    lines = ["m = 0 if terminated else Q[s_next].max()", *body.splitlines()]
    return grade("q-update", f"def {TASKS['q-update'].header}:\n    " + "\n    ".join(lines))
