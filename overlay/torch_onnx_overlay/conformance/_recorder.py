"""Record what a model's own code answers."""

from __future__ import annotations

import os
import pathlib
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import torch

from . import (
    _archive,
    _comparison,
    _errors,
    _flattening,
    _inputs,
    _objects,
    _sizes,
    _state,
    _versions,
)


def record(
    model: torch.nn.Module,
    args: Any,
    path: str | os.PathLike[str],
    *,
    kwargs: Mapping[str, Any] | None = None,
    dynamic_shapes: Any = None,
    input_names: Sequence[str] | None = None,
    sizes: Iterable[Mapping[str, int]] | None = None,
    extra: Iterable[_inputs.Inputs] = (),
) -> list[str]:
    """Run `model` eagerly, and write its inputs and outputs to a record at `path`.

    Args:
        model: The model, in the state in which it is exported. It is left unchanged,
            and so is the random state.
        args: The example's positional arguments, as for ``torch.onnx.export``.
        path: The file to write. It is replaced only once the record is complete.
        kwargs: The example's keyword arguments.
        dynamic_shapes: As for ``torch.onnx.export``. The example is also recorded at
            other sizes of these axes. A size that the model refuses is left out with
            a warning.
        input_names: As for ``torch.onnx.export``, if they are keys of `dynamic_shapes`.
        sizes: The sizes to use instead, such as ``[{"batch": 1, "length": 300}]``.
        extra: Further calls to record. A generator keeps one in memory at a time.

    Returns:
        The names of the recorded cases.

    Raises:
        ConformanceError: If the model fails or answers at random, or the record
            cannot be written.
    """
    if not isinstance(model, torch.nn.Module):
        raise _errors.ConformanceError(
            f"the model must be a torch.nn.Module, not a {type(model).__name__}"
        )
    example = _inputs.Inputs(args, kwargs or {}, "example")
    resizer = _sizes.Resizer(model, example, dynamic_shapes, input_names)

    def cases() -> Iterator[_archive.Case]:
        yield _answer_repeatably(model, example)
        if sizes is None:
            yield from _answer_other_sizes(model, resizer)
        else:
            yield from (_answer(model, resizer.at(choice)) for choice in sizes)
        for number, inputs in enumerate(extra, 1):
            if not isinstance(inputs, _inputs.Inputs):
                raise _errors.ConformanceError(
                    f"extra must hold Inputs, not a {type(inputs).__name__}"
                )
            name = inputs.name or f"extra {number}"
            yield _answer(model, _inputs.Inputs(inputs.args, inputs.kwargs, name))

    with _state.preserved_random_state(model):
        return _archive.write(pathlib.Path(path), _versions.of_module(model), cases())


class _ModelError(_errors.ConformanceError):
    """The model's own code raised."""


def _answer(model: torch.nn.Module, inputs: _inputs.Inputs) -> _archive.Case:
    arguments = {**_inputs.positional_arguments(model.forward, inputs), **inputs.kwargs}
    tensors = _flattening.flatten(_objects.leaves(arguments))
    try:
        # An ONNX graph keeps no state, so every case starts from the same.
        result = _state.call(model, inputs)
    except Exception as error:
        raise _ModelError(
            f"the model fails on case {inputs.name!r}: {type(error).__name__}: {error}"
        ) from error
    outputs = _flattening.flatten(result)
    if not outputs:
        raise _errors.ConformanceError("the model returns no tensor to record")
    return _archive.Case(inputs.name, tensors, outputs)


def _answer_repeatably(model: torch.nn.Module, inputs: _inputs.Inputs) -> _archive.Case:
    first, second = _answer(model, inputs), _answer(model, inputs)
    if len(first.outputs) != len(second.outputs) or not all(
        _comparison.compare(one.numpy(), other.numpy()).passed
        for one, other in zip(first.outputs, second.outputs, strict=True)
    ):
        raise _errors.ConformanceError(
            "the model gives two answers to the same input; call model.eval(), "
            "and pass any random values in as inputs"
        )
    return first


def _answer_other_sizes(
    model: torch.nn.Module, resizer: _sizes.Resizer
) -> Iterator[_archive.Case]:
    tried: set[str] = set()
    varied: set[str] = set()
    for choice in resizer.choose_sizes():
        tried.update(choice)
        try:
            yield _answer(model, resizer.at(choice))
        except _ModelError as error:
            warnings.warn(f"Left out of the record: {error}", stacklevel=1)
        else:
            varied.update(choice)
    if tried - varied:
        raise _errors.ConformanceError(
            f"the model accepts no other size tried for {sorted(tried - varied)}"
            "; give sizes that it accepts with sizes=, or whole inputs with extra="
        )
