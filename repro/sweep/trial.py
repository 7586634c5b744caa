"""Export one model and judge the result."""

from __future__ import annotations

import contextlib
import pathlib
import re
import time
import traceback
from collections.abc import Iterator, Mapping
from typing import Any

import onnx
import torch
from torch.utils import _pytree

from repro import errors
from repro.models import architectures, inputs, listed
from torch_onnx_overlay import conformance
from torch_onnx_overlay.conformance import _objects

from . import results
from .results import Verdict


class _Stop(Exception):
    """The trial cannot go on; `args` are the verdict and its cause."""


@contextlib.contextmanager
def _failing_as(verdict: Verdict) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        traceback.print_exc()
        if isinstance(error, listed.NotBuiltError):
            verdict = Verdict.NOT_BUILT
        raise _Stop(verdict, errors.root_cause(error)) from error


def run(name: str, settings: results.Settings, folder: pathlib.Path) -> results.Result:
    """Judge the model `name`, leaving ``model.onnx`` and ``record`` in `folder`."""
    result = results.Result(name, Verdict.PASS)
    model_path, record_path = folder / "model.onnx", folder / "record"
    try:
        with _failing_as(Verdict.HARNESS):
            subject = architectures.build(name)
            example = subject.signature.example(settings.batch)
            _record(subject, example, record_path)
        with _failing_as(Verdict.NO_EXPORT):
            start = time.process_time()
            program = export(subject, example, settings)
            result.export_seconds = time.process_time() - start
            program.save(model_path)
        _describe(result, subject, program.model.graph)
        with _failing_as(Verdict.INVALID):
            onnx.checker.check_model(model_path)
            report = conformance.check(model_path, record_path)
        result.cases = len(report.cases)
        result.passed_cases = [case.name for case in report.cases if case.passed]
        faults = _faults(subject, program.model.graph, settings, report)
        result.verdict, result.detail = next(faults, (Verdict.PASS, ""))
    except _Stop as stop:
        result.verdict, result.detail = stop.args
    return result


def export(
    subject: inputs.Subject,
    example: Mapping[str, torch.Tensor],
    settings: results.Settings,
) -> torch.onnx.ONNXProgram:
    make_dim = str if settings.string_names else torch.export.Dim
    return torch.onnx.export(
        subject.model,
        kwargs=dict(example),
        dynamic_shapes=subject.signature.dynamic_shapes(make_dim),
        opset_version=settings.opset,
        dynamo=True,
        verbose=False,
    )


def _record(
    subject: inputs.Subject, example: Mapping[str, torch.Tensor], path: pathlib.Path
) -> None:
    cases = subject.signature.cases()
    with subject.model.register_forward_hook(_without_unknown_objects):
        _require_telling_outputs(subject)
        conformance.record(
            subject.model,
            (),
            path,
            kwargs=example,
            extra=[conformance.Inputs((), case, name) for name, case in cases.items()],
        )


def _without_unknown_objects(module: torch.nn.Module, args: Any, output: Any) -> Any:
    """A cache that this exporter does not take is its failure, not the harness's."""
    leaves = _pytree.tree_leaves(output)
    known = [x for x in leaves if torch.is_tensor(x) or _objects.is_object(x)]
    return output if len(known) == len(leaves) else known


@torch.no_grad()
def _require_telling_outputs(subject: inputs.Subject) -> None:
    first, second = (
        _pytree.tree_leaves(subject.model(**subject.signature.example()))[0]
        for _ in range(2)
    )
    loose = conformance.Tolerance(rtol=0.01, atol=0.01, top_decision=False)
    if not first.isfinite().all() or conformance.compare(first, second, loose).passed:
        raise ValueError("the output is not finite, or hardly depends on the input")


def _describe(result: results.Result, subject: inputs.Subject, graph: Any) -> None:
    model = subject.model
    own = model.state_dict().keys() | dict(model.named_buffers()).keys()
    result.inputs = [value.name for value in graph.inputs]
    result.outputs = [value.name for value in graph.outputs]
    result.weights = sorted(own & graph.initializers.keys())
    nodes = list(graph.all_nodes())
    result.nodes = len(nodes)
    result.ifs = sum(node.op_type == "If" for node in nodes)
    result.shape_checks = sum((n.name or "").startswith("shape check") for n in nodes)


def _faults(
    subject: inputs.Subject,
    graph: Any,
    settings: results.Settings,
    report: conformance.Report,
) -> Iterator[tuple[Verdict, str]]:
    """Yield what is wrong, the gravest first."""
    if wrong := [case for case in report.cases if case.ran and not case.passed]:
        names = ", ".join(case.name for case in wrong)
        yield Verdict.WRONG, f"{names}: {wrong[0].problems[0]}"
    # An input that the model returns leaves its name to that output.
    shapes = {value.name.removesuffix("_orig"): value.shape for value in graph.inputs}
    for name, axes in subject.signature.dynamic_shapes(str).items():
        for index, dim in axes.items():
            found = str(shapes[name][index]) if name in shapes else "missing"
            if found != dim:
                yield Verdict.AXIS, f"{name}'s {dim} axis is {found}"
    if refused := [case for case in report.cases if not case.ran]:
        names = ", ".join(case.name for case in refused)
        cause = re.sub(r"^.*Status Message: ", "", refused[0].problems[0])
        verdict = Verdict.REFUSES if report.cases[0].ran else Verdict.INVALID
        yield verdict, f"{names}: {cause}"
    if settings.opset not in (None, opset := graph.opset_imports[""]):
        yield Verdict.OPSET, f"the model has opset {opset}"
