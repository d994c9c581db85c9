"""Run a function compiled, with its seeds shared among the cores."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import Any

import numpy as np

from . import jit, progress
from .arguments import Batch, seeds_of
from .batches import Stack
from .program import Program

CHUNK_SECONDS = 0.002  # a thread takes more seeds at a time until they keep it busy for this long
RUNNING = threading.RLock()  # all compiled code obeys one `stop`, so calls take turns


def run_compiled(function: Callable, given: dict[str, Any], seed: int | Batch, episodes: int | None) -> Any:
    """`function(**given)` with this seed, or its stacked fields for a batch of them."""
    seeds, many = seeds_of(seed), isinstance(seed, Batch)
    numbers = np.array(seeds, np.int64 if max(seeds) < 2**63 else np.uint64)
    stack, turn = Stack(seeds), threading.Lock()
    alone: list = []  # the result, if there is no batch
    taken = finished = 0

    def work() -> None:
        nonlocal taken, finished
        size = 1
        while taken < len(seeds) and not jit.stop[0]:
            with turn:
                first, taken = taken, taken + size
            began = time.perf_counter()
            results = program(numbers[first : first + size])
            if time.perf_counter() - began < CHUNK_SECONDS:
                size = min(2 * size, len(seeds) // 16 + 1)
            if not many:
                return alone.extend(results)
            with turn:
                for k, result in enumerate(results, first):
                    stack.put(k, result)
                finished += len(results)

    threads = min(jit.thread_count(), len(seeds))
    with RUNNING, ThreadPoolExecutor(threads) as pool:
        program = Program(function, given, numbers.dtype, separate=many)
        jit.stop[0] = jit.episodes_done[0] = 0
        try:
            with progress.reporting(len(seeds), episodes) as report:
                running = {pool.submit(work) for _ in range(threads)}
                while running:
                    ended, running = wait(running, progress.INTERVAL, FIRST_EXCEPTION)
                    for future in ended:
                        future.result()
                    if done := max(finished * (episodes or 1), int(jit.episodes_done[0])):
                        report(done)
        finally:  # after Ctrl-C or an error, this ends the other threads' work
            jit.stop[0] = 1
    return stack.fields if many else alone[0]
