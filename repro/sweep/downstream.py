"""Hand an exported model to the tools that users run next."""

from __future__ import annotations

import collections
import pathlib
import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
import onnx
import onnx_ir as ir
import onnxslim
from onnxruntime import quantization
from onnxruntime.transformers import optimizer
from onnxscript.rewriter import ort_fusions

from repro import errors

from . import replay, results

sys.modules["openvino_telemetry"] = cast(Any, None)  # or its import reports usage

import openvino  # noqa: E402

# Beside every operator of ONNX Runtime's own domain.
_FUSED = {
    "Attention",
    "ConvInteger",
    "Gelu",
    "LayerNormalization",
    "MatMulInteger",
    "RMSNormalization",
    "RotaryEmbedding",
    "SimplifiedLayerNormalization",
}


def _quantize(source: pathlib.Path, target: pathlib.Path, name: str) -> None:
    unsigned = quantization.QuantType.QUInt8  # all that ConvInteger takes everywhere
    quantization.quantize_dynamic(source, target, weight_type=unsigned)


def _prepare_and_quantize(
    source: pathlib.Path, target: pathlib.Path, name: str
) -> None:
    quantization.quant_pre_process(source, target)
    _quantize(target, target, name)


def _transformer_optimizer(
    source: pathlib.Path, target: pathlib.Path, name: str
) -> None:
    kind = name if name in optimizer.MODEL_TYPES else "bert"
    optimizer.optimize_model(str(source), kind).save_model_to_file(str(target))


def _optimize_for_ort(source: pathlib.Path, target: pathlib.Path, name: str) -> None:
    model, _ = ort_fusions.optimize_for_ort(ir.load(source))
    ir.save(model, target)


def _slim(source: pathlib.Path, target: pathlib.Path, name: str) -> None:
    onnx.save(onnxslim.slim(onnx.load(source)), target)


def _on_openvino(path: pathlib.Path) -> replay.Runner:
    settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}
    network = openvino.Core().compile_model(path, "CPU", settings)
    # An input has several names once a node that only passed it on is gone.
    ports = [port.get_names() for port in network.inputs]

    def run(inputs: Mapping[str, np.ndarray]) -> Sequence[np.ndarray]:
        feeds = [inputs[min(names & inputs.keys())] for names in ports]
        return network(feeds).to_tuple()

    return run


class _Tool(NamedTuple):
    # From the model's file, the file to write, and the architecture's name.
    rewrite: Callable[[pathlib.Path, pathlib.Path, str], None] | None
    load: Callable[[pathlib.Path], replay.Runner] = replay.on_onnxruntime
    tolerance: float = 1e-3  # of an output's norm


TOOLS = {
    "quant_pre_process": _Tool(_prepare_and_quantize, tolerance=0.1),
    "quantize_dynamic": _Tool(_quantize, tolerance=0.1),
    "transformer optimizer": _Tool(_transformer_optimizer),
    "optimize_for_ort": _Tool(_optimize_for_ort),
    "onnxslim": _Tool(_slim),
    "OpenVINO": _Tool(None, _on_openvino),
}


def run(tool_name: str, name: str, folder: pathlib.Path) -> results.ToolResult:
    """Give the ``model.onnx`` in `folder` to a tool, and replay ``record`` on that."""
    tool, result = TOOLS[tool_name], results.ToolResult()
    path = folder / "model.onnx"
    try:
        if tool.rewrite:
            source, path = path, folder / f"{tool_name.replace(' ', '-')}.onnx"
            tool.rewrite(source, path, name)
            result.fusions = _fusions(path)
        runner = tool.load(path)
    except Exception as error:  # these tools raise plain Exceptions too
        traceback.print_exc()
        return results.ToolResult(errors.root_cause(error))
    for case_name, case in replay.cases(folder / "record").items():
        try:
            outputs = zip(case.outputs, runner(case.inputs), strict=True)
            distance = max(_distance(*pair) for pair in outputs)
        except Exception as error:
            result.problem = result.problem or errors.root_cause(error)
        else:
            result.errors[case_name] = distance / tool.tolerance
    return result


def _fusions(path: pathlib.Path) -> dict[str, int]:
    return dict(
        collections.Counter(
            node.op_type
            for node in ir.load(path).graph.all_nodes()
            if node.domain == "com.microsoft" or node.op_type in _FUSED
        )
    )


def _distance(expected: np.ndarray, actual: np.ndarray) -> float:
    """The norm of the difference, as a share of the expected one's."""
    if expected.shape != actual.shape:
        raise ValueError(f"an output has shape {actual.shape}, not {expected.shape}")
    # Clipped, so that a few mask values such as -1e38 do not drown the rest.
    wanted, got = (
        np.nan_to_num(x.astype(float), nan=1e3).clip(-1e3, 1e3)
        for x in (expected, actual)
    )
    return float(np.linalg.norm(got - wanted) / (np.linalg.norm(wanted) or 1))
