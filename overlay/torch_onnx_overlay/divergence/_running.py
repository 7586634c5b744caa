"""Export a model, and run its FX graph on real tensors."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

import torch
from torch.utils import _pytree

from torch_onnx_overlay.conformance import Inputs, _state


class _Interpreter(torch.fx.Interpreter):
    def call_function(self, target: Any, args: Any, kwargs: Any) -> Any:
        # A view was lowered for the recorded strides, which real kernels may not give.
        if target is torch.ops.aten.view.default:
            target = torch.ops.aten.reshape.default
        return super().call_function(target, args, kwargs)


def as_inputs(call: Any) -> Inputs:
    return call if isinstance(call, Inputs) else Inputs(call)


@contextlib.contextmanager
def searching(model: torch.nn.Module) -> Iterator[None]:
    if not isinstance(model, torch.nn.Module):
        raise TypeError(
            f"the model must be a torch.nn.Module, not a {type(model).__name__}: "
            "the search compares the export with the model's own code"
        )
    with _state.preserved_random_state(model):
        yield


def export(
    model: torch.nn.Module, example: Inputs, options: Mapping[str, Any]
) -> torch.onnx.ONNXProgram:
    options = {"verbose": False, **options, "dynamo": True}
    return torch.onnx.export(
        model, example.args, kwargs=dict(example.kwargs), **options
    )


def node_values(
    program: torch.export.ExportedProgram, inputs: Inputs
) -> dict[str, Any]:
    flat = program._graph_module_flat_inputs(inputs.args, dict(inputs.kwargs))
    # The graph may write to its inputs, and the user's weights are among them.
    flat = _pytree.tree_map_only(torch.Tensor, torch.clone, flat)
    interpreter = _Interpreter(program.graph_module, garbage_collect_values=False)
    interpreter.run(*flat, enable_io_processing=False)
    return {node.name: value for node, value in interpreter.env.items()}
