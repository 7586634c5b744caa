# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_nextafter(self):
        class Model(torch.nn.Module):
            def forward(self, x, y):
                return torch.nextafter(x, y), torch.nextafter(x.double(), y.double())

        def make_inputs(n):
            special = torch.tensor(
                [
                    0.0,
                    -0.0,
                    1.0,
                    -2.0,
                    0.75,
                    3e38,
                    1e-45,
                    -1e-40,
                    math.inf,
                    -math.inf,
                    math.nan,
                ]
            )
            x = torch.cat([special, (torch.randn(n) * 20).exp()])
            return x[:, None], x.clone()

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model,
            make_inputs(5),
            dynamic_shapes=({0: size}, {0: size}),
            dynamo=True,
            verbose=False,
        )
        torch.manual_seed(0)
        for n in (5, 137):
            inputs = make_inputs(n)
            torch.testing.assert_close(
                onnx_program(*inputs), model(*inputs), equal_nan=True, atol=0, rtol=0
            )


if __name__ == "__main__":
    unittest.main()
