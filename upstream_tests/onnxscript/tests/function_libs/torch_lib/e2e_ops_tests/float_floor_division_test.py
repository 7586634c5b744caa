# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import parameterized
import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    @parameterized.parameterized.expand([(torch.float32,), (torch.float64,)])
    def test_floor_division_and_remainder_of_floats_are_exact(self, dtype):
        class Model(torch.nn.Module):
            def forward(self, x, y):
                return (
                    x // y,
                    torch.div(x, y, rounding_mode="floor"),
                    x % y,
                    x // 0.75,
                    x % 0.75,
                )

        x = torch.tensor([[1.0], [-1.0], [0.0], [123456.7], [math.inf]], dtype=dtype)
        y = torch.tensor([0.1, -0.1, 3.0, 0.0, math.inf], dtype=dtype)
        onnx_program = torch.onnx.export(Model().eval(), (x, y), dynamo=True, verbose=False)
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
