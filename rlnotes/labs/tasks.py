"""The tasks that the grader knows."""

import inspect
from collections.abc import Callable, Iterable
from typing import NamedTuple

from . import cases, edges, solutions
from .catalogue import plant, source


class Task(NamedTuple):
    function: Callable
    cases: Callable[[], cases.Cases]
    link: str  # the section that sets the task
    tolerance: float = 1e-12  # as a share of the largest expected value
    steps: int = 250_000  # the budget for one case
    planted: tuple[str, ...] = ()  # the mistakes in the starter, which is otherwise blank
    hunted: tuple[str, ...] = ()  # those, and what is left of one that is half mended, in the hints' order
    styles: tuple[tuple[str, str], ...] = ()  # harmless edits of the solution that alter what a mistake does
    edges: Callable[[], Iterable[cases.Case]] = list  # the cases to try once all the others are right
    uses_up: str | None = None  # a list that the function is free to change

    @property
    def parameters(self) -> tuple[str, ...]:
        return self.function.__code__.co_varnames[: self.function.__code__.co_argcount]

    @property
    def changes(self) -> str | None:
        """The argument that is to be changed in place, if the task is not to return something."""
        return next((name for name in self.parameters if name in ("Q", "w")), None)

    @property
    def header(self) -> str:
        return f"{self.function.__name__}({', '.join(self.parameters)})"

    @property
    def solution(self) -> str:
        """Code that passes, and stands alone."""
        code = source(self.function.__name__)
        return IMPORT + code if "np." in code else code

    @property
    def starter(self) -> str:
        """The code that the reader begins from."""
        if self.planted:
            return plant(self.solution, self.planted)
        return (
            f'{IMPORT}def {self.header}:\n    """{inspect.getdoc(self.function)}"""\n    # Your code here.\n'
        )


IMPORT = "import numpy as np\n\n\n"
BUGS = "updates-the-next-entry", "discounts-the-reward", "bootstraps-through-the-end"
HUNTED = (
    "updates-the-next-entry",
    "subtracts-the-next-entry",
    "discounts-the-reward",
    "no-discount",
    "bootstraps-through-the-end",
    "skips-the-last-update",
    "flag-reversed",
)
IN_PLACE = "old, gamma", "V, gamma"
FLOAT32 = 1e-6  # probabilities and a network's numbers are often kept in single precision

TASKS = {
    "epsilon-greedy": Task(solutions.epsilon_greedy, cases.rows, "labs/q-learning/#choose", FLOAT32),
    "q-update": Task(solutions.q_update, cases.all_updates, "labs/q-learning/#update"),
    "q-learning": Task(
        solutions.q_learning, cases.q_learning_scripts, "labs/q-learning/#loop", edges=edges.scripts
    ),
    "sarsa-update": Task(solutions.sarsa_update, cases.all_updates, "labs/sarsa/#update"),
    "sarsa": Task(solutions.sarsa, cases.sarsa_scripts, "labs/sarsa/#loop", edges=edges.scripts),
    "expected-sarsa-update": Task(
        solutions.expected_sarsa_update, cases.all_updates, "labs/sarsa/#expected", FLOAT32
    ),
    "double-q-update": Task(solutions.double_q_update, cases.double_updates, "labs/sarsa/#double"),
    "n-step-return": Task(
        solutions.n_step_return,
        cases.reward_lists,
        "labs/sarsa/#n-step",
        edges=edges.whole_rewards,
        uses_up="rewards",
    ),
    "debug": Task(
        solutions.q_learning,
        cases.q_learning_scripts,
        "labs/debug/#repair",
        planted=BUGS,
        hunted=HUNTED,
        edges=edges.scripts,
    ),
    "action-value": Task(
        solutions.action_value,
        cases.outcome_lists,
        "labs/value-iteration/#look-ahead",
        edges=edges.whole_rewards,
    ),
    "value-iteration": Task(
        solutions.value_iteration,
        cases.models,
        "labs/value-iteration/#sweep",
        steps=10**6,
        styles=(IN_PLACE,),
        edges=edges.models,
    ),
    "ucb-choice": Task(solutions.ucb_choice, cases.bandits, "labs/bandits-and-off-policy/#ucb"),
    "importance-return": Task(
        solutions.importance_return,
        cases.logged_episodes,
        "labs/bandits-and-off-policy/#importance",
        1e-9,
        edges=edges.whole_rewards,
    ),
    "semi-gradient-update": Task(
        solutions.semi_gradient_update, cases.feature_steps, "labs/features-and-dqn/#semi-gradient", FLOAT32
    ),
    "dqn-targets": Task(solutions.dqn_targets, cases.batches, "labs/features-and-dqn/#dqn", FLOAT32),
    "reinforce-gradient": Task(
        solutions.reinforce_gradient,
        cases.policy_episodes,
        "labs/policy-gradients/#reinforce",
        FLOAT32,
        edges=edges.whole_rewards,
    ),
    "gae": Task(solutions.gae, cases.rollouts, "labs/policy-gradients/#gae", FLOAT32),
}
