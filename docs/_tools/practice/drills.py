"""One-step updates with drawn numbers, worked by rlnotes, as HTML for the drills and the worksheets."""

import json
import random
from html import escape
from typing import Any, NamedTuple

import rlnotes as rl
from _tools.practice.answers import Key, key_from

KINDS = {
    "sarsa": "SARSA",
    "q-learning": "Q-learning",
    "expected-sarsa": "Expected SARSA",
    "terminal": "A terminal step",
    "truncated": "A truncated step",
}
ACTIONS = ("up", "right", "down", "left")
PILE = 40  # questions of each kind on the drills page
VARIANTS = "ABCD"


class Drill(NamedTuple):
    question: str
    working: list[str]
    key: Key


def show(value: float, bracket: bool = False) -> str:
    """A number in full, without floating-point dust."""
    text = f"{round(value, 9) + 0:.12g}".replace("-", "−")
    return f"({text})" if bracket and value < 0 else text


def drill(kind: str, seed: str) -> Drill:
    """A question whose numbers are short enough to work by hand. The same seed gives the same one."""
    rng = random.Random(f"{kind} {seed}")

    def pick(*options: Any) -> Any:  # only random() is promised to stay the same in later Pythons
        return options[int(rng.random() * len(options))]

    learner = pick("SARSA", "Q-learning") if kind in ("terminal", "truncated") else KINDS[kind]
    # No two numbers tie, none is 0 and the draw is never the best action, so that a wrong rule shows.
    q, reward, *values = sorted((n for n in range(-9, 10) if n), key=lambda _: rng.random())
    row = dict(zip(ACTIONS, values, strict=False))
    picked = pick(*(action for action in ACTIONS if row[action] < max(row.values())))
    alpha, gamma, epsilon = pick(0.1, 0.2, 0.4), pick(0.8, 0.9), pick(0.2, 0.4)

    ending = {
        "terminal": "The step reaches the goal, which ends the task. The table's row for the goal holds",
        "truncated": "A time limit then stops the episode, short of the goal. The next state's row holds",
    }.get(kind, "The next state's row holds")
    held = ", ".join(f"<i>{action}</i>&nbsp;{show(value)}" for action, value in row.items())
    question = (
        f"An action valued at {show(q)} pays {show(reward)}. {ending} {held}. "
        f"From that row, ε-greedy with ε = {epsilon} draws <i>{picked}</i>. "
        f"With α = {alpha} and γ = {gamma}, what new value does {learner} give that action?"
    ).replace(" = ", "&nbsp;=&nbsp;")

    rule = {"SARSA": rl.sampled, "Q-learning": rl.best, "Expected SARSA": rl.expected}[learner]
    next_value = rule(list(row.values()), ACTIONS.index(picked), epsilon)
    step = dict(
        q=q, reward=reward, next_value=next_value, alpha=alpha, gamma=gamma, terminated=kind == "terminal"
    )
    update = rl.td_update(**step)

    chances = zip(rl.epsilon_greedy(list(row.values()), epsilon=epsilon), row.values(), strict=True)
    average = " + ".join(f"{show(chance)} × {show(value, True)}" for chance, value in chances)
    reason = {
        "SARSA": f"that of the action drawn, <i>{picked}</i>:",
        "Q-learning": "the best in the row, whatever was drawn:",
        "Expected SARSA": f"the row weighted by each action's chance: {average} =",
    }[learner]
    if kind == "terminal":
        reason, next_value = "nothing follows the goal, whatever its row holds:", 0
    elif kind == "truncated":
        reason = f"the task is not over, so it is still {reason}"
    working = [
        f"Next value: {reason} {show(next_value)}",
        f"Target: {show(reward)} + {gamma} × {show(next_value, True)} = {show(update.target)}",
        f"Error: {show(update.target)} − {show(q, True)} = {show(update.error)}",
        f"New value: {show(q)} + {alpha} × {show(update.error, True)} = {show(update.new)}",
    ]
    names = dict(
        answer=update.new, row=row, next_action=picked, epsilon=epsilon, truncated=kind == "truncated"
    )
    return Drill(question, working, key_from(names, [(step, update)]))


def listed(lines: list[str]) -> str:
    return f"<ul>{''.join(f'<li>{line}</li>' for line in lines)}</ul>"


def drill_section(kind: str) -> str:
    """One question for readers without scripts, and the pile that drills.js deals from."""
    cards = []
    for number in range(PILE):
        question, working, parts = drill(kind, str(number))
        key = escape(json.dumps(parts, ensure_ascii=False), quote=False).replace("'", "&#39;")
        solution = f'<details class="solution"><summary>Solution</summary>{listed(working)}</details>'
        cards.append(f"<div data-answer='{key}'><p>{question}</p>{solution}</div>")
    return (
        f'<section class="drill" id="{kind}-drill" aria-label="Drill: {KINDS[kind]}" data-search-exclude>'
        f'<div class="drill-question">{cards[0]}</div><template>{"".join(cards)}</template></section>'
    )


def sheet(variant: str, *, key: bool) -> str:
    """A worksheet with one question of each kind, or its answer key."""
    drills = [drill(kind, variant) for kind in KINDS]
    title = f"{'Answer key' if key else 'Worksheet'} {variant}"
    blanks = "".join(f"<span>{name}</span>" for name in ("Target", "Error", "New value"))
    items = [
        f"<li><p>{question}</p>{listed(working) if key else f'<p class=blanks>{blanks}</p>'}</li>"
        for question, working, _ in drills
    ]
    name = "" if key else '<p class="blanks"><span>Name</span><span>Date</span></p>'
    return (
        f'<section class="sheet" aria-label="{title}" data-search-exclude>'
        f"<h2>{title}: one-step updates</h2>{name}<ol>{''.join(items)}</ol></section>"
    )
