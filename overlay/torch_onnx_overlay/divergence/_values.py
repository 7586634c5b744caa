"""Find the first node whose value on ONNX Runtime departs from eager."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import onnx_ir as ir
import torch
from onnx_ir import convenience
from torch.export import graph_signature
from torch.onnx import verification

from torch_onnx_overlay import conformance
from torch_onnx_overlay.conformance import _flattening, _objects, _state

from . import _finding, _running

_TOLERANCE = conformance.Tolerance(top_decision=False)
_VALUE = (torch.Tensor, int, float)


def first_value_divergence(
    model: torch.nn.Module,
    example: conformance.Inputs | Any,
    *,
    at: conformance.Inputs | Any = None,
    tolerance: conformance.Tolerance = _TOLERANCE,
    **options: Any,
) -> _finding.Divergence | None:
    """Export `model` with and without the optimizer, and compare both with eager.

    `example` is the positional arguments, or an ``Inputs`` if there are keywords.
    `at`, in the same form, is the call that gives a wrong result, if it is not the
    example. `options` go to ``torch.onnx.export``. Returns None if the export's
    outputs are right.
    """
    example = _running.as_inputs(example)
    at = example if at is None else _running.as_inputs(at)

    def run(optimize: bool) -> _Run:
        program = _running.export(model, example, options | {"optimize": optimize})
        return _Run.of(program, at)

    with _running.searching(model):
        answers = [
            leaf.value
            for leaf in _state.call(model, at)
            if isinstance(leaf.value, torch.Tensor if leaf.in_object else _VALUE)
        ]
        optimized = run(optimize=True)
        if not _wrong_outputs(optimized, optimized.outputs, answers, tolerance):
            return None
        translated = run(optimize=False)
    stage, node, problem = _blame(translated, optimized, answers, tolerance)
    expected = translated.expected[node.name]
    rows = [_row("graph in torch", node.target, expected, expected)]
    rows += translated.rows("translated", node) + optimized.rows("optimized", node)
    return _finding.Divergence(stage, problem, node, rows)


@dataclasses.dataclass(frozen=True)
class _Run:
    """One export at one call: what its FX graph and its ONNX graph compute."""

    program: torch.onnx.ONNXProgram
    expected: Mapping[str, Any]  # by the name of the FX node
    values: Mapping[str, ir.Value]  # of the nodes that the ONNX graph still has
    actual: Mapping[str, Any]  # of the same
    outputs: Sequence[Any]

    @classmethod
    def of(cls, program: torch.onnx.ONNXProgram, at: conformance.Inputs) -> _Run:
        exported = program.exported_program
        with torch.no_grad():
            expected = _running.node_values(exported, at)
        feeds = tuple(
            expected[spec.arg.name]
            for spec in exported.graph_signature.input_specs
            if spec.kind.name == "USER_INPUT"
            and not isinstance(spec.arg, graph_signature.ConstantArgument)
        )
        values = {
            name: value
            for name, value in _counterparts(program).items()
            if isinstance(expected[name], _VALUE)
        }
        outputs = program(*feeds)
        # verify_onnx_program() would start a session for each node; this starts one.
        names = [value.name for value in values.values()]
        actual = program.compute_values(names, feeds) if names else ()
        return cls(
            program, expected, values, dict(zip(values, actual, strict=True)), outputs
        )

    def rows(self, stage: str, node: torch.fx.Node) -> list[dict[str, object]]:
        if node.name not in self.actual:
            return []
        producer = self.values[node.name].producer()
        operator = producer.op_type if producer else "a constant"
        return [_row(stage, operator, self.expected[node.name], self.actual[node.name])]


def _counterparts(program: torch.onnx.ONNXProgram) -> dict[str, ir.Value]:
    """A node's ONNX value has its name, but users rename the outputs."""
    graph = program.model.graph
    by_name = {
        name: value
        for name, value in convenience.create_value_mapping(graph).items()
        if value.graph is graph
        and not (value.is_graph_input() or value.is_graph_output())
    }
    outputs = dict(zip(_output_nodes(program), graph.outputs, strict=True))
    return {
        node.name: value
        for node in program.exported_program.graph.nodes
        if node.op == "call_function"
        and (value := outputs.get(node, by_name.get(node.name))) is not None
    }


def _output_nodes(program: torch.onnx.ONNXProgram) -> list[Any]:
    """A constant output is the constant itself."""
    exported = program.exported_program
    specs = exported.graph_signature.output_specs
    return [
        node
        for node, spec in zip(exported.graph.output_node().args[0], specs, strict=True)
        if spec.kind.name == "USER_OUTPUT"
        and isinstance(node, (torch.fx.Node, *_VALUE))
    ]


def _blame(
    translated: _Run,
    optimized: _Run,
    answers: Sequence[Any],
    tolerance: conformance.Tolerance,
) -> tuple[str, torch.fx.Node, str]:
    """The first stage whose outputs are wrong, and its first wrong node."""
    in_torch = torch.fx.map_arg(
        _output_nodes(translated.program), lambda node: translated.expected[node.name]
    )
    if wrong := _wrong_outputs(translated, in_torch, answers, tolerance):
        # The model's own code has no nodes to compare with, only outputs.
        return "the capture", *next(iter(wrong.items()))
    stage, run = "the translation", translated
    if not (wrong := _wrong_outputs(run, run.outputs, answers, tolerance)):
        stage, run = "the optimizer", optimized
        wrong = _wrong_outputs(run, run.outputs, answers, tolerance)
    for node in _ancestors(list(wrong)):
        if node.name in run.actual and (
            problem := _problem(
                run.expected[node.name], run.actual[node.name], tolerance
            )
        ):
            return stage, node, problem
    # Every node is right once it is an output, which keeps ONNX Runtime from fusing it.
    return "ONNX Runtime's graph optimizations", *next(iter(wrong.items()))


def _wrong_outputs(
    run: _Run,
    outputs: Sequence[Any],
    answers: Sequence[Any],
    tolerance: conformance.Tolerance,
) -> dict[torch.fx.Node, str]:
    return {
        node: problem
        for node, wanted, got in zip(
            _output_nodes(run.program), answers, outputs, strict=True
        )
        if isinstance(node, torch.fx.Node)
        and (problem := _problem(wanted, got, tolerance))
    }


def _ancestors(outputs: Sequence[torch.fx.Node]) -> Iterator[torch.fx.Node]:
    """The nodes that `outputs` depend on, in the graph's order."""
    needed = set(outputs)
    nodes = list(outputs[0].graph.nodes)
    for node in reversed(nodes):
        if node in needed:
            needed.update(node.all_input_nodes)
    return (node for node in nodes if node in needed)


def _problem(expected: Any, actual: Any, tolerance: conformance.Tolerance) -> str:
    both = _objects.leaves({"expected": expected, "actual": actual})
    wanted, got = _flattening.flatten(both)
    wanted = wanted.fitted(got.dtype, len(got.shape))
    return "; ".join(
        conformance.compare(wanted.numpy(), got.numpy(), tolerance).problems
    )


def _row(stage: str, operator: object, expected: Any, actual: Any) -> dict[str, object]:
    expected, actual = map(torch.as_tensor, (expected, actual))
    error = "-"
    if expected is not actual and expected.numel() and expected.shape == actual.shape:
        info = verification.VerificationInfo.from_tensors(stage, expected, actual)
        error = f"{info.max_abs_diff:.2e}"
    return {
        "stage": stage,
        "operator": operator,
        "shape": _finding.shape_text(actual.shape),
        "dtype": actual.dtype,
        "worst error": error,
    }
