# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_kthvalue(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                distinct = x.nan_to_num(0, 5, -5).long() * 100 + torch.arange(x.shape[1])
                return (
                    x.kthvalue(1).values,
                    x.kthvalue(4, 0, keepdim=True).values,
                    x.double().kthvalue(4, 1).values,
                    *distinct.kthvalue(2),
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
        for n in (5, 4, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
