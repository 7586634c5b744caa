"""Find the first node whose value on ONNX Runtime departs from eager."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import torch
from onnx_ir import convenience
from torch.onnx import verification
from torch.utils import _pytree

from torch_onnx_overlay import conformance
from torch_onnx_overlay.conformance import _flattening

from . import finding, running

_TOLERANCE = conformance.Tolerance(top_decision=False)
_VALUE = (torch.Tensor, int, float)


def first_value_divergence(
    model: torch.nn.Module,
    example: conformance.Inputs,
    *,
    at: conformance.Inputs | None = None,
    tolerance: conformance.Tolerance = _TOLERANCE,
    **options: Any,
) -> finding.Divergence | None:
    """Export `model` with and without the optimizer, and compare both with eager.

    `at` is the call that gives a wrong result, if it is not the example. `options`
    go to ``torch.onnx.export``. Returns None if the export's outputs are right.
    """
    at = at or example
    with torch.no_grad():
        buffers, args, kwargs = running.copied(
            (dict(model.named_buffers()), at.args, dict(at.kwargs))
        )
        result = torch.func.functional_call(model, buffers, args, kwargs)
    answers = [x for x in _pytree.tree_leaves(result) if isinstance(x, _VALUE)]

    def run(optimize: bool) -> _Run:
        program = running.export(model, example, options | {"optimize": optimize})
        return _Run.of(program, at)

    optimized = run(optimize=True)
    if not _wrong_outputs(optimized, optimized.outputs, answers, tolerance):
        return None
    translated = run(optimize=False)
    stage, node, problem = _blame(translated, optimized, answers, tolerance)
    expected = translated.expected[node.name]
    rows = [_row("graph in torch", node.target, expected, expected)]
    rows += translated.rows("translated", node) + optimized.rows("optimized", node)
    return finding.Divergence(stage, problem, node, rows)


@dataclasses.dataclass(frozen=True)
class _Run:
    """One export at one call: what its FX graph and its ONNX graph compute."""

    program: torch.onnx.ONNXProgram
    expected: Mapping[str, Any]  # by FX node, whose name its ONNX value has too
    actual: Mapping[str, Any]  # of the nodes that the ONNX graph still has
    outputs: Sequence[Any]

    @classmethod
    def of(cls, program: torch.onnx.ONNXProgram, at: conformance.Inputs) -> _Run:
        with torch.no_grad():
            expected = running.node_values(program.exported_program, at)
        graph = program.model.graph
        feeds = tuple(expected[value.name] for value in graph.inputs)
        present = convenience.create_value_mapping(graph)
        names = [
            node.name
            for node in program.exported_program.graph.nodes
            if node.op == "call_function"
            and isinstance(expected[node.name], _VALUE)
            and node.name in present
            and present[node.name].graph is graph
        ]
        outputs = program(*feeds)
        # verify_onnx_program() would start a session for each node; this starts one.
        values = program.compute_values(names, feeds) if names else ()
        return cls(program, expected, dict(zip(names, values, strict=True)), outputs)

    def output_nodes(self) -> list[Any]:
        """A constant output is the constant itself."""
        exported = self.program.exported_program
        specs = exported.graph_signature.output_specs
        return [
            node
            for node, spec in zip(
                exported.graph.output_node().args[0], specs, strict=True
            )
            if spec.kind.name == "USER_OUTPUT"
            and isinstance(node, (torch.fx.Node, *_VALUE))
        ]

    def rows(self, stage: str, node: torch.fx.Node) -> list[dict[str, object]]:
        if node.name not in self.actual:
            return []
        value = convenience.create_value_mapping(self.program.model.graph)[node.name]
        producer = value.producer()
        operator = producer.op_type if producer else "a constant"
        return [_row(stage, operator, self.expected[node.name], self.actual[node.name])]


def _blame(
    translated: _Run,
    optimized: _Run,
    answers: Sequence[Any],
    tolerance: conformance.Tolerance,
) -> tuple[str, torch.fx.Node, str]:
    """The first stage whose outputs are wrong, and its first wrong node."""
    in_torch = torch.fx.map_arg(
        translated.output_nodes(), lambda node: translated.expected[node.name]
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
        for node, wanted, got in zip(run.output_nodes(), answers, outputs, strict=True)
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
    wanted, got = _flattening.flatten({"expected": expected, "actual": actual})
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
        "shape": finding.shape_text(actual.shape),
        "dtype": actual.dtype,
        "worst error": error,
    }
