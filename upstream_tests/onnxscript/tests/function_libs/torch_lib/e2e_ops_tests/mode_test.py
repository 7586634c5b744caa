# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_mode(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                x = x.nan_to_num(0, math.inf, -math.inf)
                return (
                    *x.mode(0),
                    x.mode(keepdim=True).values,
                    (x > 0).mode().values,
                    x.clamp(-5, 5).long().mode().values,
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
        for n in (5, 1, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
