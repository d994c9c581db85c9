"""Small Gymnasium environments for the tests."""

import gymnasium as gym
import numpy as np


class Echo(gym.Env):
    """Observes whatever action it was given, unless told to say something else."""

    def __init__(self, space, first, **attributes):
        self.observation_space = self.action_space = space
        self.first, self.seeds, self.reward = first, [], np.float32(1)
        vars(self).update(attributes)

    def reset(self, *, seed=None, options=None):
        self.seeds.append(seed)
        return self.first, {}

    def step(self, action):
        assert action in self.action_space
        self.last = action
        return action, self.reward, np.False_, np.True_, {}


class Table(Echo):
    """Takes the first outcome that its P lists."""

    def reset(self, *, seed=None, options=None):
        self.s, info = super().reset(seed=seed)
        return self.s, info

    def step(self, action):
        _, self.s, reward, terminated = self.P[self.s][action][0]
        return self.s, reward, terminated, False, {}
