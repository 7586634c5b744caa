"""Compare the run times of two graphs, on a machine that may be busy."""

from __future__ import annotations

import pathlib
import statistics
import time
from collections.abc import Callable
from typing import Any

from . import replay, results

_ATTEMPTS = 3
_LEAST_PAIRS = 10
_SECONDS = 0.2  # of CPU, in each attempt


def ratio(before: pathlib.Path, after: pathlib.Path, inputs: Any) -> float:
    """The time of a run of `after`, as a multiple of that of `before`.

    A ratio beyond the margin is measured again in new sessions, whose buffers lie
    elsewhere in memory, and the least counts.
    """
    ratios = []
    for _ in range(_ATTEMPTS):
        old, new = map(replay.on_onnxruntime, (before, after))
        ratios.append(_attempt(old, new, inputs))
        if ratios[-1] <= results.SLOWER:
            break
    return min(ratios)


def _attempt(before: replay.Runner, after: replay.Runner, inputs: Any) -> float:
    """The two take turns, so that other load falls on both alike."""
    ratios: list[float] = []
    end = time.process_time() + _SECONDS
    while len(ratios) < _LEAST_PAIRS or time.process_time() < end:
        old = _seconds(before, inputs)
        ratios.append(_seconds(after, inputs) / old)
    return statistics.median(ratios)


def _seconds(run: Callable[[Any], object], inputs: Any) -> float:
    """Some kernels count CPU time in coarse ticks, so run until it has moved."""
    start, runs = time.process_time(), 0
    while (spent := time.process_time() - start) < 0.002 or not runs:
        run(inputs)
        runs += 1
    return spent / runs
