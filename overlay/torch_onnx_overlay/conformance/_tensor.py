"""A named tensor in ONNX's own terms, independent of torch and ONNX Runtime."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Sequence

import numpy as np
import onnx_ir as ir


@dataclasses.dataclass(frozen=True)
class Tensor:
    name: str
    dtype: ir.DataType
    shape: tuple[int, ...]
    data: np.ndarray  # flat uint8, laid out as TensorProto.raw_data
    number: bool = False  # a Python number, which has no width or rank of its own
    in_object: bool = False  # such a number in an object, which the graph may not have

    @classmethod
    def from_number(cls, name: str, value: float) -> Tensor:
        return dataclasses.replace(cls.from_numpy(name, np.array(value)), number=True)

    @classmethod
    def from_numpy(cls, name: str, array: np.ndarray) -> Tensor:
        dtype = ir.DataType.from_numpy(array.dtype)
        return cls(name, dtype, array.shape, array.ravel().view(np.uint8))

    def numpy(self) -> np.ndarray:
        if self.dtype.bitwidth < 8:
            return ir.PackedTensor(self.data, self.dtype, shape=self.shape).numpy()
        return self.data.view(self.dtype.numpy()).reshape(self.shape)

    def fitted(self, dtype: ir.DataType, rank: int) -> Tensor:
        """Give a Python number the width and rank that a graph has chosen for it."""
        same_kind = dtype.is_floating_point() == self.dtype.is_floating_point()
        if not (self.number and same_kind):
            return self
        array = self.numpy().astype(dtype.numpy()).reshape((1,) * rank)
        return Tensor.from_numpy(self.name, array)


def byte_count(dtype: ir.DataType, shape: Sequence[int]) -> int:
    return (math.prod(shape) * dtype.bitwidth + 7) // 8
