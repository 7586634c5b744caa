"""Flatten a call's arguments and results into the tensors of an exported graph."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterable

import onnx_ir as ir
import torch
from onnx_ir import tensor_adapters

from . import _errors, _objects, _tensor


def flatten(leaves: Iterable[_objects.Leaf]) -> list[_tensor.Tensor]:
    """Name each leaf as torch.export would. A graph holds no None or string."""
    tensors = []
    for path, leaf, in_object in leaves:
        name = "_".join(re.findall(r"\w+", path))
        if isinstance(leaf, torch.Tensor):
            tensors.append(from_torch(name, leaf))
        elif isinstance(leaf, (int, float)):
            number = _tensor.Tensor.from_number(name, leaf)
            tensors.append(dataclasses.replace(number, in_object=in_object))
        elif not (leaf is None or isinstance(leaf, (str, torch.dtype, torch.device))):
            raise _errors.ConformanceError(
                f"{name} is a {type(leaf).__name__}, which cannot be flattened into "
                "tensors; leave it out, or register its class as a pytree node"
            )
    return tensors


def from_torch(name: str, tensor: torch.Tensor) -> _tensor.Tensor:
    if tensor.layout != torch.strided or tensor.is_nested or tensor.is_meta:
        raise _errors.ConformanceError(f"{name} is not a dense tensor with values")
    tensor = tensor.detach().cpu().resolve_conj().resolve_neg()
    if tensor.is_complex():  # the exporter gives these a last axis of two reals
        tensor = torch.view_as_real(tensor)
    shape = tuple(tensor.shape)
    if tensor.dtype == torch.float4_e2m1fn_x2:  # two values in each element
        dtype, shape = ir.DataType.FLOAT4E2M1, (*shape[:-1], 2 * shape[-1])
    else:
        try:
            dtype = tensor_adapters.from_torch_dtype(tensor.dtype)
        except TypeError as error:
            raise _errors.ConformanceError(
                f"{name} has dtype {tensor.dtype}, which ONNX lacks"
            ) from error
    # contiguous() leaves any stride on an axis of size 1, and a view as bytes needs 1.
    flat = tensor.contiguous().as_strided((tensor.numel(),), (1,))
    return _tensor.Tensor(name, dtype, shape, flat.view(torch.uint8).numpy())
