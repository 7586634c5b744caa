"""See into objects that hold tensors, by the exporter's own rules.

Where the exporter takes no such object, as on stock torch, each stays one leaf.
"""

from __future__ import annotations

import functools
import importlib.util
from collections.abc import Iterator
from typing import Any, NamedTuple

import torch
from torch.utils import _pytree


class Leaf(NamedTuple):
    path: str
    value: Any
    in_object: bool = False


@functools.cache
def _exporter() -> Any:
    module = "torch.onnx._internal.exporter._object_counters"
    return importlib.util.find_spec(module) and importlib.import_module(module)


def is_object(value: Any) -> bool:
    return bool(_exporter() and _exporter()._objects.is_object(value))


def pack(tree: Any) -> Any:
    """Replace each object by a dict of its tensors."""
    return _exporter()._objects.pack(tree) if _exporter() else tree


def pack_call(model: torch.nn.Module, call: Any, dynamic_shapes: Any) -> Any:
    """Pack args and kwargs, and keep the ints of objects that have a spec."""
    if not _exporter():
        return call
    return _exporter().pack_call(model, *call, dynamic_shapes)[:2]


def unpack(example: Any, packed: Any) -> Any:
    """Copy the example's objects around the tensors of `packed`."""
    if not _exporter():
        return packed
    rebuild = functools.partial(_exporter()._object_arguments._rebuild, copies={})
    return _pytree.tree_map(
        lambda old, new: rebuild(old, new) if is_object(old) else new,
        example,
        packed,
    )


def leaves(tree: Any) -> Iterator[Leaf]:
    """An object gives its tensors and its numbers."""
    seen: dict[int, Any] = {}
    for path, leaf in _pytree.tree_flatten_with_path(tree)[0]:
        if is_object(leaf):
            yield from _held(_pytree.keystr(path), leaf, seen)
        else:
            yield Leaf(_pytree.keystr(path), leaf)


def _held(path: str, value: Any, seen: dict[int, Any]) -> Iterator[Leaf]:
    if isinstance(value, torch.Tensor) or type(value) in (int, float):
        yield Leaf(path, value, in_object=True)
    elif id(value) not in seen:
        if not isinstance(value, tuple):
            seen[id(value)] = value
        for key, member in (_exporter()._objects.members(value) or {}).items():
            yield from _held(f"{path}.{key}", member, seen)
