# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_slice_with_constant_and_symbolic_bounds(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                half = x.shape[0] // 2
                whole = torch.ops.aten.slice.Tensor(x, -1, None, None, 2)
                return x[1:], x[:, -3:-1], x[:, 1::2], x[:half], x[half:, :2], whole

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.randn(6, 5),),
            dynamic_shapes=({0: "rows"},),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)
        _testing.assert_onnx_program(onnx_program, args=(torch.randn(9, 5),))


if __name__ == "__main__":
    unittest.main()
