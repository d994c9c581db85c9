"""Where actions can lead, whatever the rewards. A set of actions is a mask with the shape of Q."""

import itertools

import numpy as np

from ._model import SparseModel, run


def has_action(actions: np.ndarray) -> np.ndarray:
    """The states that have at least one of these actions."""
    return np.asarray(actions.any(axis=1))


def walk_back(rank: np.ndarray, need: np.ndarray, live: np.ndarray, arrivals: tuple) -> None:
    """Rank each state that needs nothing; then each once `need` of its live pairs lead to ranked states."""
    first, state, pair = arrivals
    queue = [s for s in range(len(need)) if need[s] == 0]
    done = 0
    while done < len(queue):
        after = queue[done]
        for i in range(first[after], first[after + 1]):
            if live[pair[i]]:
                live[pair[i]] = False
                need[state[i]] -= 1
                if need[state[i]] == 0:
                    rank[state[i]] = rank[after] + 1
                    queue.append(state[i])
        done += 1


class Graph:
    """A model's outcomes, sorted by the state that they lead to."""

    def __init__(self, model: SparseModel) -> None:
        order = model.next_state.argsort(kind="stable")
        first = model.next_state[order].searchsorted(np.arange(len(model.reward) + 1))
        self.model, self.arrivals = model, (first, model.state[order], model.pair[order])

    def distance(self, allowed: np.ndarray, goals: np.ndarray) -> np.ndarray:
        """The fewest allowed moves that might reach a goal, or infinity."""
        rank = np.where(goals, 0, np.inf)
        run(walk_back, self.model, rank, (~goals).astype(np.intp), allowed.flatten(), self.arrivals)
        return rank

    def towards(self, allowed: np.ndarray, goals: np.ndarray) -> np.ndarray:
        """For each state, the allowed action that is likeliest to get nearer to a goal."""
        model, distance = self.model, self.distance(allowed, goals)
        nearer = model.expect((distance[model.next_state] < distance[model.state]).astype(float))
        return np.where(allowed, nearer, -1).argmax(axis=1)

    def closed(self, allowed: np.ndarray) -> np.ndarray:
        """The allowed actions that never force one that is not. With ε > 0, any action can be forced."""
        live, need = allowed.flatten(), allowed.sum(axis=1, dtype=np.intp)
        if self.model.epsilon:
            need = (allowed == self.model.offered).all(axis=1).astype(np.intp)
        run(walk_back, self.model, np.zeros(len(need)), need, live, self.arrivals)
        return live.reshape(allowed.shape) & (need > 0)[:, None]

    def reaching(self, allowed: np.ndarray, goals: np.ndarray) -> np.ndarray:
        """The allowed actions with which one can be sure to reach the goals, and to keep doing so."""
        for turn in itertools.count():
            hopeful = self.distance(allowed, goals & has_action(allowed)) < np.inf
            allowed, before = self.closed(allowed & hopeful[:, None]), allowed
            if (allowed == before).all():
                break
            if turn > 1:  # dead ends can uncover one another in a long row, at the cost of a turn each
                self.drop_dead_ends(allowed, goals, has_action(allowed != before).nonzero()[0].tolist())
        return allowed

    def drop_dead_ends(self, allowed: np.ndarray, goals: np.ndarray, suspects: list[int]) -> None:
        """Search a little way from each suspect. Disallow all ways into a region with no goal or exit."""
        model, (first, state, pair), live = self.model, self.arrivals, allowed.reshape(-1)
        bounds = model.first[:: allowed.shape[1]]
        while suspects:
            region = [suspects.pop()]
            for s in region:
                if goals[s] or len(region) ** 2 > len(goals):
                    break
                outcomes = slice(bounds[s], bounds[s + 1])
                region += set(model.next_state[outcomes][live[model.pair[outcomes]]].tolist()) - set(region)
            else:
                for s in region:
                    arrivals = slice(first[s], first[s + 1])
                    suspects += state[arrivals][live[pair[arrivals]]].tolist()
                    live[pair[arrivals]] = False


def trapped(chain: SparseModel) -> np.ndarray:
    """The states from which a chain never stops."""
    return Graph(chain).distance(chain.offered, chain.first[1:] == chain.first[:-1]) == np.inf


def recurring(graph: Graph, allowed: np.ndarray, states: np.ndarray) -> np.ndarray:
    """Those of `states` from which the allowed actions can return among them for ever."""
    return np.flatnonzero(has_action(graph.reaching(allowed, states)) & states)
