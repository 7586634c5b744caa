# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_cumprod(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                whole = x.nan_to_num(0, 5, -5).int()
                huge = (x[:1].double() * 100 + 300).exp()
                return (
                    x.cumprod(1),
                    (x + 0.5).cumprod(-1),
                    x.cumprod(0, dtype=torch.float64),
                    whole.cumprod(1),
                    torch.cat([huge[:, :1] * 0, huge], 1).cumprod(1),
                )

        def make_inputs(n):
            # Few distinct values, so that there are ties
            x = torch.randint(-3, 4, (4, n)).float()
            x[1, 2::5], x[1, 1::7], x[2, 3::4] = math.inf, -math.inf, math.nan
            return (x,)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(5), dynamic_shapes=({1: size},), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (5, 1, 0, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
