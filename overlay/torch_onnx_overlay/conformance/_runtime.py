"""Run an ONNX model on ONNX Runtime, on the provider that was asked for."""

from __future__ import annotations

import ctypes
import pathlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
import onnx_ir as ir

from . import _errors, _tensor, _versions

try:
    import onnxruntime
except ImportError as error:
    raise _errors.ConformanceError(
        f"checking needs ONNX Runtime ({error}); "
        "install 'torch-onnx-overlay[check]' or onnxruntime-gpu"
    ) from error

CPU = "CPUExecutionProvider"


class RunError(Exception):
    """The model did not accept an input, or failed while computing."""


class Session:
    def __init__(
        self, path: pathlib.Path, provider: str, provider_options: Mapping[str, str]
    ) -> None:
        provider = _available_provider(provider)
        self.versions, self._input_types = _read_header(path)
        self._session = _load(path, provider, provider_options)
        self.provider = provider
        self.output_names = [output.name for output in self._session.get_outputs()]

    def run(self, inputs: Sequence[_tensor.Tensor]) -> list[_tensor.Tensor]:
        feeds = _bind([value.name for value in self._session.get_inputs()], inputs)
        try:
            values = self._session.run_with_ort_values(
                None,
                {
                    name: _to_ort(tensor.fitted(*self._input_types[name]))
                    for name, tensor in feeds.items()
                },
            )
            return list(map(_from_ort, self.output_names, values))
        except Exception as error:  # ONNX Runtime's exceptions share no other base
            raise RunError(_errors.one_line(error)) from error


def _available_provider(name: str) -> str:
    available = onnxruntime.get_available_providers()
    for provider in available:
        if provider.lower() in (name.lower(), f"{name.lower()}executionprovider"):
            return provider
    raise _errors.ConformanceError(
        f"provider {name} is not available; ONNX Runtime has {', '.join(available)}"
    )


def _read_header(
    path: pathlib.Path,
) -> tuple[dict[str, str], dict[str, tuple[ir.DataType, int]]]:
    """The library versions, and each input's dtype and rank."""
    try:
        size = path.stat().st_size
        if size > onnx.checker.MAXIMUM_PROTOBUF:
            raise ValueError(f"{size:,} bytes is more than one ONNX file can hold")
        proto = onnx.load(path, format="protobuf", load_external_data=False)
    except OSError as error:
        raise _errors.ConformanceError(f"{path}: {error.strerror}") from error
    except Exception as error:
        raise _errors.ConformanceError(f"{path}: not an ONNX model: {error}") from error
    types = {value.name: value.type.tensor_type for value in proto.graph.input}
    return _versions.of_export(proto), {
        name: (ir.DataType(kind.elem_type), len(kind.shape.dim))
        for name, kind in types.items()
    }


def _load(
    path: pathlib.Path, provider: str, provider_options: Mapping[str, str]
) -> Any:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4  # errors arrive as exceptions; do not log them too
    # The arena keeps every size that it has seen, and idle threads spin between cases.
    options.enable_cpu_mem_arena = False
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.record_ep_graph_assignment_info", "1")
    try:
        session = onnxruntime.InferenceSession(
            path, options, [(provider, dict(provider_options))], enable_fallback=False
        )
    except Exception as error:
        raise _errors.ConformanceError(
            f"{path}: ONNX Runtime cannot load it on {provider}: {error}"
        ) from error
    if provider != CPU and provider not in _providers_at_work(session):
        raise _errors.ConformanceError(
            f"{provider} did not start, or takes no node of {path}; "
            "the whole model would run on the CPU"
        )
    return session


def _providers_at_work(session: Any) -> list[str]:
    # ONNX Runtime 1.23 can tell only which providers have started.
    if not hasattr(session, "get_provider_graph_assignment_info"):
        return session.get_providers()
    return [part.ep_name for part in session.get_provider_graph_assignment_info()]


def _bind(
    names: Sequence[str], inputs: Sequence[_tensor.Tensor]
) -> dict[str, _tensor.Tensor]:
    """Pair the graph's inputs with the record's: by name, and the rest in order."""
    feeds = {tensor.name: tensor for tensor in inputs if tensor.name in names}
    unfed = [name for name in names if name not in feeds]
    if not unfed:
        return feeds
    spare = [x for x in inputs if feeds.get(x.name) is not x and not x.in_object]
    if len(spare) != len(unfed):  # a Python number is usually a constant of the graph
        spare = [tensor for tensor in spare if not tensor.number]
    if len(spare) != len(unfed):
        raise RunError(
            f"the model takes {list(names)}, "
            f"but the record has {[tensor.name for tensor in inputs]}"
        )
    return feeds | dict(zip(unfed, spare, strict=True))


# ONNX Runtime's own conversions know only NumPy's built-in dtypes, so bytes are copied.
def _to_ort(tensor: _tensor.Tensor) -> Any:
    value = onnxruntime.OrtValue.ortvalue_from_shape_and_type(
        tensor.shape, int(tensor.dtype)
    )
    if tensor.data.size:
        ctypes.memmove(value.data_ptr(), tensor.data.ctypes.data, tensor.data.size)
    return value


def _from_ort(name: str, value: Any) -> _tensor.Tensor:
    if not value.is_tensor() or value.element_type() == ir.DataType.STRING:
        raise TypeError(f"output {name} is a {value.data_type()}, not numbers")
    dtype, shape = ir.DataType(value.element_type()), tuple(value.shape())
    data = np.empty(_tensor.byte_count(dtype, shape), np.uint8)
    if data.size:
        ctypes.memmove(data.ctypes.data, value.data_ptr(), data.size)
    return _tensor.Tensor(name, dtype, shape, data)
