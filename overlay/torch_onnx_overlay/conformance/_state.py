"""Run a model, and leave it as it was."""

from __future__ import annotations

import collections
import contextlib
import logging
import random
import types
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch.nn.parameter import is_lazy
from torch.utils import _python_dispatch, _pytree

from . import _inputs, _objects

_CONTAINERS = (dict, list, set, collections.deque)
# A model may refer to these, but they are not its state.
_SHARED = (type, types.ModuleType, types.FunctionType, logging.Logger)
# Enough for a cache and its layers, and short of a trainer's data sets.
_OBJECT_DEPTH = 2
# On older releases torch.cond fails under a dispatch mode, so every weight is copied.
_CAN_WATCH = all(
    hasattr(_python_dispatch.TorchDispatchMode, name)
    for name in ("supports_higher_order_operators", "ignore_compile_internals")
)


def call(model: torch.nn.Module, inputs: _inputs.Inputs) -> list[_objects.Leaf]:
    """Return what the model answers, and undo what it did to itself and its inputs."""
    with torch.no_grad():
        # Kernels such as batch norm's write to buffers without declaring it.
        buffers = {n: b.clone() for n, b in model.named_buffers() if not is_lazy(b)}
        args, kwargs = _cloned((inputs.args, dict(inputs.kwargs)))
        with preserved(model):
            result = torch.func.functional_call(model, buffers, args, kwargs)
            # They may be views of what is about to be restored. To rebuild the result
            # around the copies could change their order.
            leaves = _objects.leaves({"output": result})
            return [leaf._replace(value=_cloned(leaf.value)) for leaf in leaves]


def _cloned(values: Any) -> Any:
    tensors = _pytree.tree_map_only(torch.Tensor, torch.clone, _objects.pack(values))
    return _objects.unpack(values, tensors)


@contextlib.contextmanager
def preserved(model: torch.nn.Module) -> Iterator[None]:
    """Restore the model's attributes and weights. Only those written to are copied."""
    parts = list(_parts(model, _OBJECT_DEPTH, set()))
    contents = [(part, _items(part)) for part in parts if isinstance(part, _CONTAINERS)]
    tensors = [(part, part.data, _header(part)) for part in parts if _dense(part)]
    writes = _Writes({_address(tensor) for tensor, _, _ in tensors})
    if not _CAN_WATCH:
        for tensor, _, _ in tensors:
            writes.save(tensor)
    try:
        with writes if _CAN_WATCH else contextlib.nullcontext():
            yield
    finally:
        for storage, values in writes.saved.values():
            _write_back(storage, values)
        for tensor, data, header in tensors:
            if _header(tensor) != header:
                tensor.data, tensor.requires_grad = data, header[0]
        for container, items in contents:
            if list(map(id, _items(container))) != list(map(id, items)):
                _refill(container, items)


@contextlib.contextmanager
def preserved_random_state(model: torch.nn.Module) -> Iterator[None]:
    """Restore the global generators, and those of torch that the model holds."""
    parts = _parts(model, _OBJECT_DEPTH, set())
    own = [(g, g.get_state()) for g in parts if isinstance(g, torch.Generator)]
    of_python, of_numpy = random.getstate(), np.random.get_state()
    gpus = range(torch.cuda.device_count() if torch.cuda.is_initialized() else 0)
    try:
        with torch.random.fork_rng(gpus):
            yield
    finally:
        random.setstate(of_python)
        np.random.set_state(of_numpy)
        for generator, state in own:
            generator.set_state(state)


class _Writes(_python_dispatch.TorchDispatchMode):
    """Copy each watched storage just before an operator first writes to it."""

    supports_higher_order_operators = True

    def __init__(self, watched: set[int]) -> None:
        super().__init__()
        self._watched = watched
        self.saved: dict[int, tuple[torch.UntypedStorage, torch.UntypedStorage]] = {}

    @classmethod
    def ignore_compile_internals(cls) -> bool:
        return True  # or torch.cond, which compiles its branches, could not run

    def __torch_dispatch__(
        self, operator: Any, _: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        schema = getattr(operator, "_schema", None)
        for position, parameter in enumerate(schema.arguments if schema else ()):
            if parameter.alias_info and parameter.alias_info.is_write:
                given = args[position : position + 1] or kwargs.get(parameter.name)
                for tensor in filter(_dense, _pytree.tree_leaves(given)):
                    self.save(tensor)
        return operator(*args, **kwargs)

    def save(self, tensor: torch.Tensor) -> None:
        if (key := _address(tensor)) in self._watched and key not in self.saved:
            storage = tensor.untyped_storage()
            self.saved[key] = storage, storage.clone()


def _write_back(storage: torch.UntypedStorage, values: torch.UntypedStorage) -> None:
    if len(storage) != len(values):
        storage.resize_(len(values))
    now, before = (
        torch.empty(0, dtype=torch.uint8, device=s.device).set_(s)
        for s in (storage, values)
    )
    if not now.equal(before):  # what has not changed may be mapped read-only
        storage.copy_(values)


def _dense(value: Any) -> bool:
    return (
        isinstance(value, torch.Tensor)
        and not (value.is_nested or value.is_meta)
        and not _python_dispatch.is_traceable_wrapper_subclass(value)
        and torch._C._has_storage(value)
    )


def _address(tensor: torch.Tensor) -> int:
    return int(tensor.untyped_storage()._cdata)


def _header(tensor: torch.Tensor) -> tuple[Any, ...]:
    """What assigning to ``data``, or a method such as ``t_``, can change."""
    view = tensor.dtype, tensor.shape, tensor.stride(), tensor.storage_offset()
    return tensor.requires_grad, _address(tensor), view


def _parts(value: Any, depth: int, seen: set[int]) -> Iterator[Any]:
    """Yield `value` and all that it holds, through at most `depth` plain objects."""
    if id(value) in seen or isinstance(value, _SHARED):
        return
    seen.add(id(value))
    yield value
    held = _items(value) if isinstance(value, (*_CONTAINERS, tuple)) else []
    if isinstance(value, torch.nn.Module):
        # A lazy module's first call creates its weights, and they have to stay.
        waits = any(map(is_lazy, [*value.parameters(False), *value.buffers(False)]))
        held, depth = (
            list(value.children()) if waits else [vars(value)],
            _OBJECT_DEPTH,
        )
    elif depth and isinstance(getattr(value, "__dict__", None), dict):
        held, depth = [*held, vars(value)], depth - 1
    for part in held:
        yield from _parts(part, depth, seen)


def _items(container: Any) -> list[Any]:
    """A dict's keys, then its values."""
    return [*container, *(container.values() if isinstance(container, dict) else ())]


def _refill(container: Any, items: list[Any]) -> None:
    container.clear()
    if isinstance(container, dict):
        for key, value in zip(items, items[len(items) // 2 :], strict=False):
            container[key] = value
    elif isinstance(container, set):
        container.update(items)
    else:
        container.extend(items)
