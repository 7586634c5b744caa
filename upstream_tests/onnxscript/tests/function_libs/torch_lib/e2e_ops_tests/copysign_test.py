# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_copysign(self):
        class Model(torch.nn.Module):
            def forward(self, x, y):
                return (
                    x.copysign(y),
                    1 / x.copysign(y),
                    x.copysign(-0.0),
                    x.copysign(2),
                    (x > 0).long().copysign(y.double()),
                )

        def make_inputs(n):
            special = torch.tensor(
                [0.0, -0.0, -2.0, 2.0, 1e30, 1e-30, math.inf, -math.inf, math.nan]
            )
            x = torch.cat([special, torch.randn(n)])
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
        for n in (5, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
