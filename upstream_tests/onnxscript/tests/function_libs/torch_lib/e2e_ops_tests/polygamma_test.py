# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_digamma_and_polygamma(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                # At the poles, PyTorch's higher orders return rounding noise
                regular = x[7:].double()
                return (
                    x.digamma(),
                    x.double().digamma(),
                    *(regular.polygamma(n) for n in (0, 1, 2, 5)),
                )

        def make_inputs(n):
            special = torch.tensor(
                [0.0, -0.0, -3.0, -1.0, math.inf, -math.inf, math.nan, 1.0, 1e-9, 1e9]
            )
            return (torch.cat([special, torch.randn(n) * 20]),)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(5), dynamic_shapes=({0: size},), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (5, 0, 500):
            inputs = make_inputs(n)
            torch.testing.assert_close(
                onnx_program(*inputs), model(*inputs), equal_nan=True, atol=1e-5, rtol=1e-5
            )


if __name__ == "__main__":
    unittest.main()
