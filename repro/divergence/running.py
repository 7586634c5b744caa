"""Export a model, and run its FX graph on real tensors."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import torch
from torch.utils import _pytree

from torch_onnx_overlay.conformance import Inputs


class _Interpreter(torch.fx.Interpreter):
    def call_function(self, target: Any, args: Any, kwargs: Any) -> Any:
        # A view was lowered for the recorded strides, which real kernels may not give.
        if target is torch.ops.aten.view.default:
            target = torch.ops.aten.reshape.default
        return super().call_function(target, args, kwargs)


def export(
    model: torch.nn.Module, example: Inputs, options: Mapping[str, Any]
) -> torch.onnx.ONNXProgram:
    options = {"verbose": False, **options, "dynamo": True}
    return torch.onnx.export(
        model, example.args, kwargs=dict(example.kwargs), **options
    )


def copied(values: Any) -> Any:
    """A model may write to its inputs and buffers, and each run needs them fresh."""
    return _pytree.tree_map_only(
        torch.Tensor, lambda x: x if x.requires_grad else x.clone(), values
    )


def node_values(
    program: torch.export.ExportedProgram, inputs: Inputs
) -> dict[str, Any]:
    flat = program._graph_module_flat_inputs(inputs.args, dict(inputs.kwargs))
    interpreter = _Interpreter(program.graph_module, garbage_collect_values=False)
    interpreter.run(*copied(flat), enable_io_processing=False)
    return {node.name: value for node, value in interpreter.env.items()}
