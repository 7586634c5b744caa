# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_cummax_and_cummin(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                whole = x.nan_to_num(0, 5, -5).long() * 10**9
                return (
                    *x.cummax(1),
                    *x.cummin(-1),
                    *x.double().cummax(0),
                    *whole.cummin(1),
                    *(x > 1).cummax(1),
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
