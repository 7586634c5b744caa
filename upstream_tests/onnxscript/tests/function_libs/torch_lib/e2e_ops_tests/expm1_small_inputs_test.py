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
    def test_expm1_is_accurate_near_zero(self, dtype):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x.expm1()

        x = torch.tensor(
            [0, 1e-20, 1e-6, 0.3, 1.5, 20, 70, 1e4, math.inf, math.nan], dtype=dtype
        )
        onnx_program = torch.onnx.export(
            Model().eval(), (torch.cat([x, -x]),), dynamo=True, verbose=False
        )
        _testing.assert_onnx_program(onnx_program, rtol=1e-5, atol=1e-30)


if __name__ == "__main__":
    unittest.main()
