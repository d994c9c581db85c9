"""Correct solutions that come close to an edge case, or to changing a list, and stay on the right side."""

import collections
import copy
import itertools

import numpy as np
from right_answers import as_a_weighted_mean, learn, solves
from right_beyond_tables import from_weighted_counts

import rlnotes as rl


def register_loops(names, ahead):
    @solves(*names)
    def with_slow_library_calls_and_a_log(env, Q, choose, episodes, alpha, gamma):
        returns = np.zeros(episodes)
        for episode in range(episodes):
            a = choose(Q, s := env.reset())
            for step in itertools.count():
                t, r, terminated, truncated = env.step(a)
                b = choose(Q, t)
                rates = dict(alpha=alpha, gamma=gamma, terminated=terminated)
                Q[s, a] = rl.td_update(q=Q[s, a], reward=r, next_value=ahead(Q[t], b), **rates).new
                returns[episode] += r
                print(step, np.round(np.mean(Q), 2))
                s, a = t, b
                if np.any([terminated, truncated]):
                    break
        print("mean return", np.mean(returns))

    @solves(*names)
    def by_two_functions_that_call_each_other(env, Q, choose, episodes, alpha, gamma):
        def act(s, a):
            update(s, a, *env.step(a))

        def update(s, a, t, r, terminated, truncated):
            learn(Q, s, a, r, terminated, alpha, gamma, ahead(Q[t], b := choose(Q, t)))
            if not (terminated or truncated):
                act(t, b)

        for _ in range(episodes):
            act(s := env.reset(), choose(Q, s))

    @solves(*names)
    def counting_the_episodes_that_have_ended(env, Q, choose, episodes, alpha, gamma):
        env.reset()
        ended, s = 0, None
        while ended != episodes:
            if s is None:
                a = choose(Q, s := env.reset())
            t, r, terminated, truncated = env.step(a)
            learn(Q, s, a, r, terminated, alpha, gamma, ahead(Q[t], b := choose(Q, t)))
            ended += terminated or truncated
            s, a = None if terminated or truncated else t, b


register_loops(["q-learning", "debug"], lambda row, action: np.max(row))
register_loops(["sarsa"], lambda row, action: row[action])


@solves("n-step-return")
def discounting_an_array_of_floats_in_place(rewards, bootstrap, n, gamma):
    terms = np.array(rewards[:n], dtype=float)
    terms *= gamma ** np.arange(n)
    return terms.sum() + gamma**n * bootstrap


@solves("action-value")
def using_up_a_copy(outcomes, V, gamma):
    left, total = collections.deque(outcomes), 0
    while left:
        p, s, r, end = left.popleft()
        total += p * (r if end else r + gamma * V[s])
    return total


@solves("action-value")
def as_one_array(outcomes, V, gamma):
    p, s, r, end = np.array(outcomes).T
    r += gamma * V[s.astype(int)] * (1 - end)
    return p @ r


@solves("value-iteration")
def on_a_copy_of_the_model_that_keeps_every_sweep(P, gamma, theta):
    P, history = copy.deepcopy(P), [np.zeros(len(P))]
    for actions in P:
        actions.reverse()
    while len(history) < 2 or not np.allclose(history[-1], history[-2], rtol=0, atol=theta):
        values = [[as_a_weighted_mean(outcomes, history[-1], gamma) for outcomes in row] for row in P]
        history.append(np.array([np.max(row) for row in values]))
    return history[-1]


@solves("importance-return")
def turning_the_list_round_and_back(episode, target, behaviour, gamma):
    episode.reverse()
    G = 0
    for _, _, r in episode:
        G = r + gamma * G
    episode.reverse()
    return G * np.prod([target[s, a] / behaviour[s, a] for s, a, _ in episode])


@solves("reinforce-gradient")
def dropping_the_last_step_of_a_copy(theta, episode, gamma):
    steps, gradient, G = episode[:], np.zeros_like(theta), 0
    while steps:
        s, a, r = steps.pop()
        G = r + gamma * G
        gradient += gamma ** len(steps) * from_weighted_counts(theta, [(s, a, G)], gamma)
    return gradient
