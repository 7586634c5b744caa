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
    def test_beta_of_zero_ignores_nan_in_the_input(self, dtype):
        class Model(torch.nn.Module):
            def forward(self, ignored, x):
                return (
                    ignored.baddbmm(x, x, beta=0),
                    ignored.addbmm(x, x, beta=0),
                    ignored[0].addmv(x[0], x[0, 0], beta=0),
                )

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.full((3, 3), math.nan, dtype=dtype), torch.rand(2, 3, 3, dtype=dtype)),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
