"""Run a model on the cases of a record, for the steps that follow the trial."""

from __future__ import annotations

import pathlib
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import onnxruntime

from torch_onnx_overlay.conformance import _archive

Runner = Callable[[Mapping[str, np.ndarray]], Sequence[np.ndarray]]


class Case(NamedTuple):
    inputs: dict[str, np.ndarray]
    outputs: list[np.ndarray]


def cases(path: pathlib.Path) -> dict[str, Case]:
    with _archive.read(path) as record:
        return {
            case.name: Case(
                {tensor.name: tensor.numpy() for tensor in case.inputs},
                [tensor.numpy() for tensor in case.outputs],
            )
            for case in map(record.case, range(len(record)))
        }


def on_onnxruntime(path: pathlib.Path) -> Runner:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    names = [value.name for value in session.get_inputs()]
    return lambda inputs: session.run(None, {name: inputs[name] for name in names})
