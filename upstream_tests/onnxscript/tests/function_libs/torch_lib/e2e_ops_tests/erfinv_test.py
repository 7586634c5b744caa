# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_erfinv_and_ndtri(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return (
                    x.erfinv(),
                    x.double().erfinv(),
                    torch.special.ndtri(x),
                    torch.special.ndtri(x.double() ** 9),
                )

        def make_inputs(n):
            special = torch.tensor(
                [0.0, 0.5, 1.0, -1.0, 2.0, 1e-30, 0.9999999, math.inf, -math.inf, math.nan]
            )
            return (torch.cat([special, torch.rand(n) * 2 - 1]),)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(5), dynamic_shapes=({0: size},), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (5, 0, 500):
            inputs = make_inputs(n)
            torch.testing.assert_close(
                onnx_program(*inputs), model(*inputs), equal_nan=True, atol=0, rtol=1e-5
            )


if __name__ == "__main__":
    unittest.main()
