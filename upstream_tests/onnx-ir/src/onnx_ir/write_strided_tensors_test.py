# Copyright (c) ONNX Project Contributors
# SPDX-License-Identifier: Apache-2.0
"""A tensor is written in C order, whatever the strides of its array."""

from __future__ import annotations

import tempfile
import unittest

import ml_dtypes
import numpy as np
import parameterized

import onnx_ir as ir

_VIEWS = {
    "transposed": ((1100, 1030), lambda x: x.T),
    "long_rows": ((2**20 + 3, 2), lambda x: x.T),
    "large_matrices": ((2, 1100, 1030), lambda x: x.transpose(0, 2, 1)),
    "permuted": ((3, 70, 5, 130), lambda x: x.transpose(3, 0, 2, 1)),
    "every_other": ((2**21 + 5,), lambda x: x[::2]),
    "reversed": ((7, 200), lambda x: x[::-1, ::-1]),
    "broadcast": ((1, 9), lambda x: np.broadcast_to(x, (300, 9))),
    "empty": ((0, 5), lambda x: x.T),
    "scalar": ((), lambda x: x),
}


class WriteStridedTensorsTest(unittest.TestCase):
    @parameterized.parameterized.expand(
        (name, dtype) for name in _VIEWS for dtype in (np.float32, ml_dtypes.bfloat16)
    )
    def test_tofile_writes_the_bytes_of_a_contiguous_copy(self, name, dtype):
        shape, view = _VIEWS[name]
        array = view(np.random.default_rng(0).random(shape).astype(dtype))
        with tempfile.TemporaryFile() as file:
            ir.Tensor(array).tofile(file)
            file.seek(0)
            self.assertEqual(file.read(), array.copy().tobytes())


if __name__ == "__main__":
    unittest.main()
