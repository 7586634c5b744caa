"""Programs of one operator each, from the samples that torch tests it with."""

from __future__ import annotations

import functools
import itertools
import random
import re
from collections.abc import Iterator
from typing import Any

import torch
from torch.utils import _pytree

from .programs import Program

_DTYPES = {torch.float32: 1.0, torch.int64: 0.3, torch.float16: 0.2}  # share of samples
_LARGEST = 1000  # elements in a sample
# Results that are arbitrary, and families that ONNX mostly has no operators for.
_LEFT_OUT = re.compile(
    r"empty|^_|^(torch|fft|special|signal|sparse|masked|jiterator)\b|^resize"
    r"|^linalg\.(?!vector_norm|norm|cross|det|vecdot)"
)


def _function(name: str) -> str | None:
    """The public name of an OpInfo's operator, if it has one."""
    for path in (name, f"Tensor.{name}"):
        try:
            if callable(functools.reduce(getattr, path.split("."), torch)):
                return f"torch.{path}"
        except AttributeError:
            continue
    return None


class _Name(str):
    """Prints without quotes, as the variable that it is."""

    def __repr__(self) -> str:
        return str(self)


def _program(name: str, function: str, sample: Any) -> Program | None:
    tensors: dict[str, torch.Tensor] = {}

    def variable(tensor: torch.Tensor) -> _Name:
        tensors[key := f"a{len(tensors)}"] = tensor
        return _Name(key)

    args, kwargs = _pytree.tree_map_only(
        torch.Tensor, variable, ([sample.input, *sample.args], sample.kwargs)
    )
    if any(t.layout != torch.strided or t.numel() > _LARGEST for t in tensors.values()):
        return None
    words = [*map(repr, args), *(f"{key}={value!r}" for key, value in kwargs.items())]
    fresh = {key: t.detach().contiguous().clone() for key, t in tensors.items()}
    return Program(name, fresh, (f"x = {function}({', '.join(words)})",))


def generate(pattern: str, count: int, seed: int) -> Iterator[Program]:
    """Up to ``count`` float32 samples of each matching operator, and a few others."""
    # Building the database takes seconds, which a search of chains need not pay.
    from torch.testing._internal.common_methods_invocations import op_db

    for info in op_db:
        function = _function(info.name)
        if not function or _LEFT_OUT.search(info.name):
            continue
        if not re.search(pattern, info.name):
            continue
        choice = random.Random(f"{seed} {info.full_name}")
        for dtype, share in _DTYPES.items():
            if not info.supports_dtype(dtype, "cpu"):
                continue
            found = itertools.islice(info.sample_inputs("cpu", dtype), 200)
            programs = [p for s in found if (p := _program(info.name, function, s))]
            yield from choice.sample(programs, min(len(programs), round(count * share)))
