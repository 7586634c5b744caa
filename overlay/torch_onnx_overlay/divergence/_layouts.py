"""Find the first node whose layout changes when the decomposed graph runs again."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NoReturn
from unittest import mock

import torch
from torch._dispatch import python as dispatch
from torch.fx.experimental import symbolic_shapes
from torch.onnx._internal.exporter import _fx_passes
from torch.utils import _pytree

from torch_onnx_overlay.conformance import Inputs

from . import _finding, _running


class _Decomposed(BaseException):
    """Ends the export early. The exporter would catch and wrap an Exception."""


def first_layout_divergence(
    model: torch.nn.Module, example: Inputs | Any, **options: Any
) -> _finding.Divergence | None:
    """Export `model` up to decomposition, then run the graph again on its fake inputs.

    Any pass that does so, as stock torch's type promotion does, meets the node that
    is returned: its strides, shape or dtype are not those that later nodes rely on.
    `example` is the positional arguments, or an ``Inputs`` if there are keywords.
    `options` go to ``torch.onnx.export``.
    """
    example = _running.as_inputs(example)
    decompose = _fx_passes.decompose_with_registry

    def examine(
        captured: torch.export.ExportedProgram, *args: Any, **kwargs: Any
    ) -> NoReturn:
        raise _Decomposed(
            _examine(captured, decompose(captured, *args, **kwargs), example)
        )

    try:
        with (
            _running.searching(model),
            mock.patch.object(_fx_passes, "decompose_with_registry", examine),
        ):
            _running.export(model, example, options)
    except _Decomposed as stop:
        return stop.args[0]
    raise RuntimeError("this release of the exporter has no decomposition step")


def _examine(
    captured: torch.export.ExportedProgram,
    decomposed: torch.export.ExportedProgram,
    example: Inputs,
) -> _finding.Divergence | None:
    found = next(_changes(decomposed.graph_module), None)
    if found is None:
        return None
    node, value, problem = found
    rows = []
    if node.graph is decomposed.graph and (origin := _origin(node, captured.graph)):
        rows += _rows(
            "eager", origin, _running.node_values(captured, example)[origin.name]
        )
        rows += _rows("captured", origin, origin.meta["val"])
    rows += _rows("decomposed", node, node.meta["val"]) + _rows("re-run", node, value)
    return _finding.Divergence(
        "the re-run of the decomposed graph", problem, node, rows
    )


def _changes(root: torch.fx.GraphModule) -> Iterator[tuple[torch.fx.Node, Any, str]]:
    """Yield each node that differs, with its new value. Branches are graphs too."""
    for module in root.modules():
        recorded = {node: node.meta.get("val") for node in module.graph.nodes}
        fake_mode = torch._guards.detect_fake_mode(list(recorded.values()))
        interpreter = torch.fx.Interpreter(module)
        interpreter.env = dict(recorded)
        for node, before in recorded.items():
            if not (_is_operator(node) and _tensors(before)):
                continue
            with fake_mode, dispatch.enable_python_dispatcher():
                after = interpreter.run_node(node)
            # A size that depends on data gets a new symbol on each run.
            if not symbolic_shapes.free_unbacked_symbols(_tensors(after)):
                interpreter.env[node] = after
                if problem := ", ".join(_differences(before, after)):
                    yield node, after, f"not as recorded: {problem}"


def _is_operator(node: torch.fx.Node) -> bool:
    return node.op == "call_function" and not isinstance(
        node.target, torch._ops.HigherOrderOperator
    )


def _tensors(value: Any) -> list[torch.Tensor]:
    return [x for x in _pytree.tree_leaves(value) if isinstance(x, torch.Tensor)]


def _differences(before: Any, after: Any) -> Iterator[str]:
    for old, new in zip(_tensors(before), _tensors(after), strict=False):
        if old.dtype != new.dtype:
            yield "dtype"
        if (shape := _at_example(old.shape)) != _at_example(new.shape):
            yield "shape"
            continue
        strides = zip(
            shape, *map(_at_example, (old.stride(), new.stride())), strict=True
        )
        # The stride of an axis with one element, or of an empty tensor, is never used.
        if 0 not in shape and any(a != b for size, a, b in strides if size != 1):
            yield "strides"


def _at_example(sizes: Any) -> list[int | None]:
    """Comparing symbols would add guards to the graph."""
    return [s.node.hint if isinstance(s, torch.SymInt) else s for s in sizes]


def _origin(node: torch.fx.Node, captured: torch.fx.Graph) -> torch.fx.Node | None:
    """The captured node that `node` was decomposed from."""
    nodes = {candidate.name: candidate for candidate in captured.nodes}
    sources = node.meta.get("from_node", [])
    return next((nodes[s.name] for s in sources if s.name in nodes), None)


def _rows(stage: str, node: torch.fx.Node, value: Any) -> list[dict[str, object]]:
    return [
        {
            "stage": stage,
            "operator": node.target,
            "shape": _finding.shape_text(_at_example(tensor.shape)),
            "strides": _finding.shape_text(_at_example(tensor.stride())),
            "dtype": tensor.dtype,
            "requires grad": tensor.requires_grad,
        }
        for tensor in _tensors(value)
    ]
