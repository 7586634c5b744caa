"""The programs of PyTorch's suite for `dynamo=False`, exported with `dynamo=True`.

Each of upstream's tests hands models, inputs and `dynamic_axes` to `run_test`. Here it
runs twice, with a `run_test` for each exporter, and counts only if the old one gets it
right. pytest's outcomes are no `Exception`, so a test's `assertRaises` lets them pass.
"""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import functools
import importlib
import io
import random
import unittest
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import onnxruntime
import pytest
import torch
from torch.utils import _pytree

_OPSET = 18
# Upstream's 1e-7 is less than what the order of a float32 sum changes.
_LEAST_ATOL = 1e-5
_Call = tuple[tuple[Any, ...], dict[str, Any]]


@functools.cache
def _upstream_class() -> Any:
    """Upstream makes a class for each opset and mode. This is the one that traces."""
    common: Any = importlib.import_module("onnx_test_common")
    common.MIN_ONNX_OPSET_VERSION = common.MAX_ONNX_OPSET_VERSION = _OPSET
    module = importlib.import_module("test_pytorch_onnx_onnxruntime")
    return next(
        made
        for made in module.TestONNXRuntime.__subclasses__()
        if made.opset_version == _OPSET
        and not (made.is_script or made.keep_initializers_as_inputs)
    )


@contextlib.contextmanager
def _failing_as(kind: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        cause: BaseException = error
        while cause.__cause__:
            cause = cause.__cause__
        message = f"{kind}: {type(cause).__name__}: {cause}"
        raise pytest.fail.Exception(message, pytrace=False) from None


def _as_call(given: Any, keywords: Mapping[str, Any] | None) -> _Call:
    """The old exporter read a dict at the end of the arguments as keywords."""
    args = list(given) if isinstance(given, tuple | list) else [given]
    last = args.pop() if args and isinstance(args[-1], dict) else {}
    return tuple(args), {**last, **(keywords or {})}


def _array(value: Any) -> np.ndarray:
    if not isinstance(value, torch.Tensor):
        return np.asarray(value)
    value = value.int_repr() if value.is_quantized else value.detach()
    return (torch.view_as_real(value) if value.is_complex() else value).numpy()


def _leaves(tree: Any) -> list[Any]:
    kinds = torch.Tensor | np.ndarray | int | float
    return [leaf for leaf in _pytree.tree_leaves(tree) if isinstance(leaf, kinds)]


def _feeds(inputs: Sequence[Any], values: list[Any]) -> dict[str, np.ndarray]:
    if len(values) > len(inputs):  # Python's numbers have become constants.
        values = [value for value in values if isinstance(value, torch.Tensor)]
    return {
        input.name: np.array(value, np.float32)
        if isinstance(value, float) and input.type == "tensor(float)"
        else _array(value)
        for input, value in zip(inputs, values, strict=True)
    }


def _assert_same(outputs: Any, eager: Any, rtol: float, atol: float) -> None:
    actual, expected = ([_array(v) for v in _leaves(t)] for t in (outputs, eager))
    # An input that the model changes may follow as a further output.
    for got, wanted in zip(actual[: len(expected)], expected, strict=True):
        if got.size != 1 or wanted.size != 1:
            assert got.shape == wanted.shape, f"{got.shape} is not {wanted.shape}"
        np.testing.assert_allclose(got, wanted, rtol, max(atol, _LEAST_ATOL))


@dataclasses.dataclass
class _Judge:
    dynamo: bool
    exports: int = 0

    def export(self, model: torch.nn.Module, call: _Call, **options: Any) -> bytes:
        args, options["kwargs"] = copy.deepcopy(call)
        if self.dynamo:
            program = torch.onnx.export(
                model, args, dynamo=True, verbose=False, **options
            )
            return program.model_proto.SerializeToString()
        file = io.BytesIO()
        torch.onnx.export(
            model, args, file, dynamo=False, opset_version=_OPSET, **options
        )
        return file.getvalue()

    def run_test(
        self,
        model: Any,
        input_args: Any,
        input_kwargs: Mapping[str, Any] | None = None,
        rtol: float = 1e-3,
        atol: float = 0.0,
        **options: Any,
    ) -> None:
        mode = options.get("training", torch.onnx.TrainingMode.EVAL)
        if (
            not isinstance(model, torch.nn.Module)
            or isinstance(model, torch.jit.ScriptModule)
            or mode != torch.onnx.TrainingMode.EVAL
        ):
            pytest.skip("it is no eager module in eval mode")
        model.eval()
        given = [input_args, *(options.get("additional_test_inputs") or ())]
        calls = [_as_call(one, input_kwargs) for one in given]
        eager = [copy.deepcopy(model)(*a, **k) for a, k in copy.deepcopy(calls)]

        names = ("input_names", "output_names", "dynamic_axes")
        with _failing_as("not exported"):
            data = self.export(model, calls[0], **{n: options.get(n) for n in names})
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = 1
        with _failing_as("not loaded"):
            session = onnxruntime.InferenceSession(data, settings)

        # The old exporter drops the inputs that the graph does not read.
        read = None if self.dynamo else options.get("remained_onnx_input_idx")
        read = read["tracing"] if isinstance(read, dict) else read
        for call, expected in zip(calls, eager, strict=True):
            values = _leaves(call)
            values = values if read is None else [values[index] for index in read]
            with _failing_as("not run"):
                outputs = session.run(None, _feeds(session.get_inputs(), values))
            with _failing_as("wrong"):
                _assert_same(outputs, expected, rtol, atol)
        self.exports += 1

    def judge(self, name: str) -> None:
        for seed in (random.seed, np.random.seed, torch.manual_seed):
            seed(0)
        case = _upstream_class()(name)
        case.run_test, case.is_script_test_enabled = self.run_test, True
        getattr(case, name)()
        if not self.exports:
            pytest.skip("it does not call run_test")


@pytest.mark.parametrize(
    "name",
    # Left to itself, pytest replaces a long name with a number.
    [
        pytest.param(name, id=name)
        for name in unittest.TestLoader().getTestCaseNames(_upstream_class())
    ],
)
def test_program(name: str) -> None:
    try:
        _Judge(dynamo=False).judge(name)
    except (Exception, pytest.fail.Exception) as error:
        pytest.skip(f"it fails with dynamo=False: {error}")
    _Judge(dynamo=True).judge(name)
