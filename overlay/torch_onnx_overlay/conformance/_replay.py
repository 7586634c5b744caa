"""Replay a record on an ONNX model."""

from __future__ import annotations

import dataclasses
import math
import os
import pathlib
from collections.abc import Callable, Mapping, Sequence

from . import _archive, _comparison, _runtime, _tensor, _versions


@dataclasses.dataclass(frozen=True)
class CaseResult:
    name: str
    worst_error: float
    problems: tuple[str, ...]
    ran: bool = True  # False when the model refused the input or crashed on it

    @property
    def passed(self) -> bool:
        return not self.problems


@dataclasses.dataclass(frozen=True)
class Report:
    provider: str
    cases: tuple[CaseResult, ...]
    warnings: tuple[str, ...]

    @property
    def passed(self) -> bool:
        return all(case.passed for case in self.cases)


def check(
    model: str | os.PathLike[str],
    record: str | os.PathLike[str],
    *,
    provider: str = _runtime.CPU,
    provider_options: Mapping[str, str] | None = None,
    tolerance: _comparison.Tolerance = _comparison.DEFAULT_TOLERANCE,
    on_case: Callable[[CaseResult], object] = lambda result: None,
) -> Report:
    """Run each case of `record` through the ONNX file `model`, and compare the outputs.

    `on_case` is called with each result as it comes.

    Raises:
        ConformanceError: If either file or the provider cannot be used. A model that
            fails on a case is reported, not raised.
    """
    results = []
    with _archive.read(pathlib.Path(record)) as cases:
        session = _runtime.Session(
            pathlib.Path(model), provider, provider_options or {}
        )
        for index in range(len(cases)):
            results.append(_replay(session, cases.case(index), tolerance))
            on_case(results[-1])
    warnings = _versions.differences(cases.versions, session.versions)
    return Report(session.provider, tuple(results), tuple(warnings))


def _replay(
    session: _runtime.Session, case: _archive.Case, tolerance: _comparison.Tolerance
) -> CaseResult:
    try:
        outputs = session.run(case.inputs)
    except _runtime.RunError as error:
        return CaseResult(case.name, math.inf, (str(error),), ran=False)
    recorded = _without_constants(case.outputs, outputs)
    if len(outputs) != len(recorded):
        problem = f"the model gives {len(outputs)} outputs, expected {len(recorded)}"
        return CaseResult(case.name, math.inf, (problem,))
    worst, problems = 0.0, []
    for expected, actual in zip(recorded, outputs, strict=True):
        wanted = expected.fitted(actual.dtype, len(actual.shape)).numpy()
        comparison = _comparison.compare(wanted, actual.numpy(), tolerance)
        worst = max(worst, comparison.worst_error)
        problems += [f"{actual.name}: {problem}" for problem in comparison.problems]
    return CaseResult(case.name, worst, tuple(problems))


def _without_constants(
    recorded: Sequence[_tensor.Tensor], outputs: Sequence[_tensor.Tensor]
) -> list[_tensor.Tensor]:
    """Leave out the numbers of an object that the graph does not compute.

    A record cannot know which those are. One that is computed has its place among the
    outputs, and its own name or, after ``output_names``, its value.
    """
    names = {tensor.name for tensor in recorded}

    def fits(tensor: _tensor.Tensor, output: _tensor.Tensor) -> bool:
        if tensor.in_object and output.name in names:
            return output.name == tensor.name
        if tensor.shape or (tensor.dtype.is_floating_point() and not tensor.in_object):
            return output.shape == tensor.shape
        return bool(output.numpy().ravel().tolist() == [tensor.numpy().item()])

    # By the number of outputs that they account for
    choices: dict[int, list[_tensor.Tensor]] = {0: []}
    for tensor in recorded:
        choices = (choices if tensor.in_object else {}) | {
            count + 1: [*kept, tensor]
            for count, kept in choices.items()
            if count < len(outputs) and fits(tensor, outputs[count])
        }
    given = {output.name for output in outputs}
    named = [x for x in recorded if not x.in_object or x.name in given]
    return choices.get(len(outputs), named)
