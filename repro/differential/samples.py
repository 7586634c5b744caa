"""Programs of one operator each, from the samples that torch tests it with."""

from __future__ import annotations

import functools
import itertools
import random
import re
from typing import Any

import torch
from torch.utils import _pytree

from . import trial
from .programs import Program

_LARGEST = 10_000  # elements in a tensor of a sample
_ARBITRARY = re.compile(r"empty|^resize_")  # results that hold uninitialized memory


@functools.cache
def _database() -> dict[str, Any]:
    # Building it takes seconds, which a search of chains need not pay.
    from torch.testing._internal.common_methods_invocations import op_db

    return {info.full_name: info for info in op_db}


def operators(pattern: str) -> list[str]:
    """The names of the matching OpInfo entries."""
    names = (name for name in _database() if not _ARBITRARY.search(name))
    return [name for name in names if re.search(pattern, name)]


def function(name: str) -> Any:
    """The callable that takes this entry's samples."""
    return _database()[name].op


def _spelling(info: Any) -> str | None:
    """The operator's public name, unless the entry reorders or adapts its arguments."""
    # This wrapper would hide that an operator draws random numbers.
    seeded = "wrapper_set_seed" in getattr(
        getattr(info.op, "__code__", None), "co_names", ()
    )
    for path in (info.name, f"Tensor.{info.name}"):
        try:
            public = functools.reduce(getattr, path.split("."), torch)
        except AttributeError:
            continue
        if public is info.op or seeded:
            return f"torch.{path}"
    return None if seeded else f"samples.function({info.full_name!r})"


class _Name(str):
    """Prints without quotes, as the variable that it is."""

    def __repr__(self) -> str:
        return str(self)


def _program(name: str, spelling: str, sample: Any) -> Program | None:
    tensors: dict[str, torch.Tensor] = {}

    def variable(tensor: torch.Tensor) -> _Name:
        tensors[key := f"a{len(tensors)}"] = tensor
        return _Name(key)

    args, kwargs = _pytree.tree_map_only(
        torch.Tensor, variable, ([sample.input, *sample.args], sample.kwargs)
    )
    if not all(trial.portable(t) and t.numel() <= _LARGEST for t in tensors.values()):
        return None
    words = [*map(repr, args), *(f"{key}={value!r}" for key, value in kwargs.items())]
    fresh = {key: t.detach().contiguous().clone() for key, t in tensors.items()}
    return Program(name, fresh, (f"x = {spelling}({', '.join(words)})",))


def generate(name: str, dtype: torch.dtype, count: int, seed: int) -> list[Program]:
    """Up to ``count`` samples with one right answer. The seed picks and fills them."""
    info = _database()[name]
    spelling = _spelling(info)
    if not spelling or not info.supports_dtype(dtype, "cpu"):
        return []
    torch.manual_seed(seed)
    found = list(
        itertools.islice(info.sample_inputs("cpu", dtype, set_seed=False), 200)
    )
    random.Random(f"{seed} {name}").shuffle(found)
    programs = filter(None, (_program(name, spelling, sample) for sample in found))
    return list(itertools.islice(filter(trial.eager, programs), count))
