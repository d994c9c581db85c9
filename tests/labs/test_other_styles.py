"""A mistake is still named in code that is laid out quite unlike the solution."""

import pytest
from grading import grade

IN_PLACE = """
def value_iteration(P, gamma, theta):
    V = [0] * len(P)
    while True:
        delta = 0
        for s, actions in enumerate(P):
            best = -np.inf
            for outcomes in actions:
                q = 0
                for p, t, r, end in outcomes:
                    q += p * r if end else p * (r + gamma * V[t])
                best = max(best, q)
            delta = max(delta, abs(best - V[s]))
            V[s] = best
        if delta < theta:
            return V
"""
TWO_ARRAYS = """
def value_iteration(P, gamma, theta):
    V, change = np.zeros(len(P)), np.inf
    while change > theta:
        new = np.zeros(len(P))
        for s in range(len(P)):
            new[s] = max(sum(p * (r + gamma * V[t] * (1 - end)) for p, t, r, end in o) for o in P[s])
        change = max(abs(new - V))
        V = new
    return V
"""
BRANCHES = """
def q_learning(env, Q, choose, episodes, alpha, gamma):
    for _ in range(episodes):
        s, over = env.reset(), False
        while not over:
            a = choose(Q, s)
            t, r, end, cut = env.step(a)
            over = end or cut
            if end:
                goal = r
            else:
                goal = r + gamma * max(Q[t])
            Q[s][a] = Q[s][a] + alpha * (goal - Q[s][a])
            s = t
"""


@pytest.mark.parametrize(
    ("task", "code", "edits", "names"),
    [
        ("value-iteration", IN_PLACE, {"abs(best": "(best"}, "stops-too-soon"),
        ("value-iteration", IN_PLACE, {"abs(best - V[s])": "V[s] - best"}, "stops-too-soon"),
        ("value-iteration", IN_PLACE, {"max(delta, abs": "(abs"}, "watches-one-state"),
        ("value-iteration", IN_PLACE, {"-np.inf": "0"}, "max-starts-at-zero"),
        ("value-iteration", IN_PLACE, {"abs(best - V[s])": "0"}, "one-sweep"),
        ("value-iteration", IN_PLACE, {"gamma * ": ""}, "no-discount"),
        ("value-iteration", IN_PLACE, {"q +=": "q ="}, "keeps-the-last-outcome"),
        ("value-iteration", IN_PLACE, {"p * r if end else ": ""}, "bootstraps-through-the-end"),
        ("value-iteration", IN_PLACE, {"abs(best": "(best", "gamma * ": ""}, "no-discount stops-too-soon"),
        ("value-iteration", TWO_ARRAYS, {"new = np.zeros(len(P))": "new = V"}, "one-sweep"),
        (
            "value-iteration",
            TWO_ARRAYS,
            {"while change > theta": "for _ in range(100)"},
            "fixed-sweeps ignores-theta",
        ),
        ("value-iteration", TWO_ARRAYS, {"while change > theta": "for _ in range(2000)"}, "ignores-theta"),
        ("value-iteration", TWO_ARRAYS, {"max(abs(new - V))": "abs(sum(new - V))"}, "changes-cancel"),
        ("value-iteration", TWO_ARRAYS, {"p * (": "("}, "ignores-the-probabilities"),
        ("q-learning", BRANCHES, {"if end:": "if over:"}, "time-limit-as-the-end"),
        (
            "q-learning",
            BRANCHES,
            {"if end:": "if over: break\n            if end:"},
            "breaks-before-the-update",
        ),
        ("q-learning", BRANCHES, {"goal = r\n": "goal = 0\n"}, "drops-the-last-reward"),
        ("q-learning", BRANCHES, {"r + gamma * ": "gamma * r + "}, "discounts-the-reward"),
        (
            "q-learning",
            BRANCHES,
            {"if end:": "if False:", "Q[s][a]": "Q[t][a]"},
            "bootstraps-through-the-end updates-the-next-entry",
        ),
        (
            "q-learning",
            BRANCHES,
            {"if end:": "if False:", "max(Q[t])": "Q[t][a]"},
            "bootstraps-through-the-end same-action-again",
        ),
        (
            "q-learning",
            BRANCHES,
            {"if end:": "if over:", "s = t": "pass"},
            "state-never-advances time-limit-as-the-end",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_mistake_is_named_in_another_style(task, code, edits, names):
    assert grade(task, code)
    for right, wrong in edits.items():
        code = code.replace(right, wrong)
    assert set(grade(task, code).recognised) == set(names.split())
