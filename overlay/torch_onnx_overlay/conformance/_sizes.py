"""Make inputs at other sizes from one example and its ``dynamic_shapes``."""

from __future__ import annotations

import dataclasses
import importlib.util
import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import torch
from torch.utils import _pytree

from . import _errors, _inputs, _objects

_BINDER = "torch.onnx._internal.exporter._shape_specs"


@dataclasses.dataclass(frozen=True)
class _Axis:
    """One dynamic axis of one input. Axes with the same `dim` move together."""

    leaf: int  # position among the example's flattened arguments
    index: int | None  # None for an int argument, which is itself a size
    dim: str
    example: int  # the size of `dim` in the example
    low: int = 1
    high: float = math.inf
    size: Callable[[int], int] = int  # from the size of `dim`, as for `2 * dim + 1`


class Resizer:
    def __init__(
        self,
        model: torch.nn.Module,
        example: _inputs.Inputs,
        dynamic_shapes: Any,
        input_names: Sequence[str] | None,
    ) -> None:
        self._call = example.args, dict(example.kwargs)
        example = _inputs.Inputs(*_objects.pack_call(model, self._call, dynamic_shapes))
        if hasattr(dynamic_shapes, "dynamic_shapes"):  # such as a ShapesCollection
            dynamic_shapes = dynamic_shapes.dynamic_shapes(
                model, example.args, dict(example.kwargs)
            )
        self._leaves, self._structure = _pytree.tree_flatten(
            (example.args, dict(example.kwargs))
        )
        try:
            specs = _leaf_specs(model, example, dynamic_shapes, input_names)
        except (LookupError, TypeError, ValueError, RuntimeError) as error:
            raise _errors.ConformanceError(
                f"dynamic_shapes does not fit the example: {error}"
            ) from error
        self._axes = [
            axis
            for position, spec in sorted(specs.items())
            for axis in _axes(position, self._leaves[position], spec)
        ]
        sizes = {axis.dim: axis.example for axis in self._axes}
        self._sums = {dim: terms for dim in sizes if (terms := _terms(dim, sizes))}
        self.example_sizes = {k: v for k, v in sizes.items() if k not in self._sums}

    def choose_sizes(self) -> list[dict[str, int]]:
        """Each Dim alone at 1, half, one more and double; then all at their least."""
        choices, least = [], {}
        for axis in {a.dim: a for a in self._axes if a.dim not in self._sums}.values():
            wanted = (1, axis.example // 2, axis.example + 1, max(2 * axis.example, 3))
            sizes = {int(min(max(size, axis.low), axis.high)) for size in wanted}
            choices += [{axis.dim: size} for size in sorted(sizes - {axis.example})]
            if axis.low < axis.example:
                least[axis.dim] = axis.low
        return [*choices, least] if len(least) > 1 else choices

    def at(self, sizes: Mapping[str, int]) -> _inputs.Inputs:
        for dim, size in sizes.items():
            if dim not in self.example_sizes or size < 0:
                raise _errors.ConformanceError(
                    f"cannot set {dim}={size}: sizes start at 0, and dynamic_shapes "
                    f"names {sorted(self.example_sizes)}"
                )
        leaves, known = list(self._leaves), {**self.example_sizes, **sizes}
        known |= {dim: sum(map(known.__getitem__, x)) for dim, x in self._sums.items()}
        for axis in self._axes:
            if axis.dim in sizes or axis.dim in self._sums:
                size = int(axis.size(known[axis.dim]))
                leaves[axis.leaf] = (
                    size
                    if axis.index is None
                    else _resize(leaves[axis.leaf], axis.index, size)
                )
        packed = _pytree.tree_unflatten(leaves, self._structure)
        args, kwargs = _objects.unpack(self._call, packed)
        name = ", ".join(f"{dim}={size}" for dim, size in sizes.items())
        return _inputs.Inputs(args, kwargs, name)


def _terms(dim: str, sizes: Mapping[str, int]) -> list[str]:
    """The axes of which a name such as "past + new" is the sum, as in the example."""
    terms = [term.strip() for term in dim.split("+")]
    is_sum = len(terms) > 1 and sizes.keys() >= {*terms}
    return terms if is_sum and sizes[dim] == sum(sizes[x] for x in terms) else []


def _resize(tensor: torch.Tensor, index: int, size: int) -> torch.Tensor:
    """Cut or repeat along an axis, so that token ids and masks stay valid.

    Each repeat is rotated along another axis: a graph that mixes up the rows of a
    batch would pass on identical rows.
    """
    length = tensor.shape[index]
    if size > length == 0:
        raise _errors.ConformanceError("an empty example has no values to repeat")
    if size > length:
        others = [i for i, n in enumerate(tensor.shape) if i != index and n > 1]
        repeats = [
            tensor.roll(turn, others[-1]) if others else tensor
            for turn in range(math.ceil(size / length))
        ]
        tensor = torch.cat(repeats, index)
    return tensor.narrow(index, 0, size).contiguous()


def _leaf_specs(
    model: torch.nn.Module,
    example: _inputs.Inputs,
    dynamic_shapes: Any,
    input_names: Sequence[str] | None,
) -> dict[int, Any]:
    """The spec of each flattened argument by its position, as the export binds them."""
    if not dynamic_shapes:
        return {}
    if not isinstance(dynamic_shapes, (dict, tuple, list)):
        raise TypeError(f"it is {dynamic_shapes!r}, and no dict, tuple or list")
    args, kwargs = example.args, dict(example.kwargs)
    # Stock torch has no binder, and takes only torch.export's forms.
    binder = importlib.util.find_spec(_BINDER) and importlib.import_module(_BINDER)
    if convert := getattr(binder, "to_export_form", None):
        dynamic_shapes = convert(model, args, kwargs, dynamic_shapes, input_names)
    return _as_torch_export_binds(model, args, kwargs, dynamic_shapes)


def _as_torch_export_binds(
    model: torch.nn.Module, args: Any, kwargs: dict[str, Any], specs: Any
) -> dict[int, Any]:
    export = importlib.import_module("torch.export.dynamic_shapes")
    if hasattr(export, "_normalize_dynamic_shapes"):  # newer releases unpack **kwargs
        specs = export._normalize_dynamic_shapes(specs, model, args, kwargs)
    arguments = export._combine_args(model, args, kwargs)
    if isinstance(specs, dict):
        values: Any = dict(arguments)
        specs = export._tree_map_with_path(lambda *_: None, values) | specs
    else:
        values, specs = list(arguments.values()), list(specs)
    found: list[Any] = []
    export._tree_map_with_path(
        lambda path, leaf, spec: found.append(spec), values, specs, tree_name="inputs"
    )
    # They are found in the order of the signature, which the keywords need not have.
    counter = itertools.count()

    def positions(value: Any) -> list[int]:
        return [next(counter) for _ in _pytree.tree_leaves(value)]

    order = export._combine_args(
        model, tuple(map(positions, args)), {k: positions(v) for k, v in kwargs.items()}
    )
    return dict(zip(_pytree.tree_leaves(order), found, strict=True))


def _axes(position: int, leaf: Any, spec: Any) -> Iterator[_Axis]:
    if isinstance(spec, (tuple, list)):
        spec = dict(enumerate(spec))
    if isinstance(leaf, torch.Tensor) and isinstance(spec, dict):
        for index, dim in spec.items():
            if index not in range(-leaf.ndim, leaf.ndim):
                raise _errors.ConformanceError(
                    f"dynamic_shapes has axis {index!r} for a rank of {leaf.ndim}"
                )
            yield from _axis(position, index % leaf.ndim, leaf.shape[index], dim)
    elif type(leaf) is int and not isinstance(spec, dict):
        yield from _axis(position, None, leaf, spec)
    elif spec:
        raise _errors.ConformanceError(
            f"dynamic_shapes holds {spec}, which does not fit a {type(leaf).__name__}"
        )


def _axis(position: int, index: int | None, size: int, dim: Any) -> Iterator[_Axis]:
    if dim is None or isinstance(dim, int) or dim == torch.export.Dim.STATIC:
        return
    if isinstance(dim, str):
        yield _Axis(position, index, dim, size)
        return
    root = getattr(dim, "root", dim)
    if not hasattr(root, "min"):
        raise _errors.ConformanceError(f"dynamic_shapes holds {dim!r}, which is no Dim")
    scale = getattr(dim, "fn", int)
    yield _Axis(
        position,
        index,
        # Nothing says which AUTO and DYNAMIC axes must agree, so equal ones stay so.
        dim=getattr(root, "__name__", f"size{size}"),
        example=int((size - scale(0)) // (scale(1) - scale(0))),
        low=max(int(root.min or 1), 1),
        high=math.inf if root.max is None else float(root.max),
        size=scale,
    )
