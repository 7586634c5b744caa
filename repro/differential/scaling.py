"""Time and memory of the translations that loop or sort, at a size and ten times it."""

from __future__ import annotations

import functools
import pathlib
import resource
import tempfile
import time
import timeit
from collections.abc import Callable

import onnxruntime
import torch

from overlay_tools import markdown
from repro.sweep import isolation

# The axis that grows is the negative one.
_CASES = {
    "x.cummax(1)[0]": (64, -512),
    "x.cumprod(1)": (64, -512),
    "x.median(1)[0]": (64, -512),
    "x.kthvalue(9, 1)[0]": (64, -512),
    "x.round().mode(1)[0]": (64, -512),
    "torch.cdist(x, x[:100], 1)": (-200, 64),
    "torch.special.legendre_polynomial_p(x, 8)": (64, -512),
    "torch.linalg.inv(x)": (-1000, 4, 4),
    "torch.linalg.lu_factor(x)[0]": (-1000, 4, 4),
    "torch.linalg.qr(x)[0]": (-1000, 4, 4),
    "torch.linalg.svdvals(x)": (-1000, 4, 4),
    "torch.linalg.pinv(x)": (-100, 32),
    "torch.matrix_exp(x)": (-1000, 4, 4),
}


class _Model(torch.nn.Module):
    def __init__(self, expression: str) -> None:
        super().__init__()
        self.expression = expression

    def forward(self, x: torch.Tensor) -> object:
        return eval(self.expression, {"torch": torch, "x": x})


def _input(shape: tuple[int, ...], factor: int) -> torch.Tensor:
    return torch.randn([-size * factor if size < 0 else size for size in shape])


def _milliseconds(run: Callable[[], object]) -> str:
    return f"{min(timeit.repeat(run, timer=time.process_time, number=1)) * 1e3:.1f}"


def _measure(model: _Model, serialized: bytes, x: torch.Tensor) -> list[str]:
    """ONNX Runtime's CPU time, eager's, and what a run adds to the peak of memory."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(serialized, options)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    spent = _milliseconds(lambda: session.run(None, {"x": x.numpy()}))
    kibibytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before  # on Linux
    return [spent, _milliseconds(lambda: model(x)), f"{kibibytes / 1024:.0f}"]


def _row(expression: str, shape: tuple[int, ...], folder: pathlib.Path) -> list[str]:
    model, axis = _Model(expression).eval(), shape.index(min(shape))
    example, shapes = (_input(shape, 1),), ({axis: torch.export.Dim.DYNAMIC},)
    program = torch.onnx.export(
        model, example, dynamic_shapes=shapes, dynamo=True, verbose=False
    )
    assert program is not None
    measure = functools.partial(
        _measure, model, program.model_proto.SerializeToString()
    )
    sizes = [
        isolation.run(functools.partial(measure, _input(shape, factor)), folder, 120)
        for factor in (1, 10)
    ]
    size = " x ".join(f"n={-n}" if n < 0 else str(n) for n in shape)
    return [expression, size, *map(", ".join, zip(*sizes, strict=True))]


def main() -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    with tempfile.TemporaryDirectory() as folder:
        rows = [_row(*case, pathlib.Path(folder)) for case in _CASES.items()]
    print(markdown.table(["program", "x", "ONNX ms", "eager ms", "ONNX MiB"], rows))


if __name__ == "__main__":
    main()
