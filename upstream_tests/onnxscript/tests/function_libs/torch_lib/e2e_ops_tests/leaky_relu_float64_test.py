# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_leaky_relu_of_float64(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return torch.nn.functional.leaky_relu(x), torch.nn.functional.leaky_relu(x, -2)

        def make_inputs(n):
            x = torch.randn(n, 6, dtype=torch.float64)
            x[:, :4] = torch.tensor([0.0, math.inf, -math.inf, math.nan])
            return (x,)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(5), dynamic_shapes=({0: size},), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (5, 1, 0, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(
                onnx_program(*inputs), model(*inputs), equal_nan=True, atol=0, rtol=1e-14
            )


if __name__ == "__main__":
    unittest.main()
