# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_modified_bessel_functions(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                special = torch.special
                return (
                    x.i0(),
                    special.i0e(x),
                    special.i1(x),
                    special.i1e(x),
                    x.double().i0(),
                    special.i1e(x.double()),
                )

        def make_inputs(n):
            special = torch.tensor(
                [0.0, 1e-30, 10.0, -10.01, 18.0, 18.01, 200.0, math.inf, -math.inf, math.nan]
            )
            return (torch.cat([special, torch.randn(n) * 15]),)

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
