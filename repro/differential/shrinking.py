"""Make a failing program smaller, for as long as it fails in the same way."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator

from . import trial
from .programs import Program


def _smaller(program: Program) -> Iterator[Program]:
    steps, tensors = program.steps, program.tensors
    if len(steps) > 1:
        shorter = [steps[:end] for end in range(1, len(steps))]
        shorter += [steps[:i] + steps[i + 1 :] for i in range(len(steps) - 1)]
        for fewer in shorter:
            yield dataclasses.replace(program, steps=fewer)
    # An axis is halved in every tensor that has its size, so that they still fit.
    axes = {(d - t.dim(), n) for t in tensors.values() for d, n in enumerate(t.shape)}
    for axis, size in sorted(axes):
        for half in range(2 if size > 1 else 0):
            cut = {
                name: t.chunk(2, axis)[half].clone()
                for name, t in tensors.items()
                if t.dim() >= -axis and t.shape[axis] == size
            }
            yield dataclasses.replace(program, tensors={**tensors, **cut})


def shrink(program: Program, outcome: trial.Outcome) -> tuple[Program, trial.Outcome]:
    """Each round tries all the smaller programs in one export."""
    while candidates := [p for p in _smaller(program) if trial.eager(p)]:
        for candidate, new in zip(candidates, trial.run(candidates), strict=True):
            if (new.verdict, new.optimized) == (outcome.verdict, outcome.optimized):
                program, outcome = candidate, new
                break
        else:
            break
    return program, outcome
