# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_lgamma(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return (
                    x.lgamma(),
                    torch.special.gammaln(x.double()),
                    (x > 0).long().lgamma(),
                    x[2].lgamma(),
                )

        def make_inputs(n):
            special = torch.tensor(
                [
                    0.0,
                    -0.0,
                    1.0,
                    2.0,
                    -3.0,
                    -2.5,
                    1e-30,
                    -1e-9,
                    1e30,
                    math.inf,
                    -math.inf,
                    math.nan,
                ]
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
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
