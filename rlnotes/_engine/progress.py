"""Progress of long runs: a bar in a terminal or a notebook, and silence anywhere else."""

import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from numbers import Integral
from typing import Any

DELAY, INTERVAL = 1.0, 0.1  # seconds before the first report, and between reports

watcher: Callable[[int, int], None] | None = None
"""Set this to a `function(done, total)` to hear of finished episodes in place of the bar."""


def someone_is_watching() -> bool:
    if type(sys.stdout).__module__ == "doctest":
        return False
    return type(sys.stderr).__module__.startswith("ipykernel") or bool(sys.stderr and sys.stderr.isatty())


@contextmanager
def reporting(seeds: int, episodes: int | None) -> Iterator[Callable[[int], None]]:
    """Give a function to call, as often as is convenient, with the number of episodes finished so far.

    Where the number of `episodes` in a run is not known, it counts seeds.
    """
    total, unit = seeds * (episodes or 1), " episodes" if episodes else " seeds"
    due, bar = time.monotonic() + DELAY, None

    def report(done: int) -> None:
        nonlocal due, bar
        if time.monotonic() < due:
            return
        due = time.monotonic() + INTERVAL
        if watcher:
            watcher(done, total)
        elif bar is not None:
            bar.update(done - bar.n)
        elif someone_is_watching():
            from tqdm import tqdm

            bar = stack.enter_context(
                tqdm(total=total, initial=done, unit=unit, unit_scale=True, leave=False)
            )

    with ExitStack() as stack:
        yield report


def episodes_in(settings: Mapping[str, Any]) -> int | None:
    """How many episodes a reader's learner will play, if it has a setting of that name."""
    episodes = settings.get("episodes")
    return int(episodes) if isinstance(episodes, Integral) else None
