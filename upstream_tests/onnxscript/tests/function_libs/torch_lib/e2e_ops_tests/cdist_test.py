# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_cdist_and_pdist(self):
        class Model(torch.nn.Module):
            def forward(self, x, y):
                distances = [
                    torch.cdist(x, y, p, "donot_use_mm_for_euclid_dist")
                    for p in (0, 0.5, 1, 2, math.inf)
                ]
                return (
                    *distances,
                    torch.nn.functional.pdist(y),
                    torch.nn.functional.pdist(x[0], 1),
                )

        def make_inputs(n):
            x, y = (
                torch.randint(-2, 3, (2, 4, n)).float(),
                torch.randint(-2, 3, (3, n)).float(),
            )
            x[1, 0, :1] = math.inf
            return x, y

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model,
            make_inputs(5),
            dynamic_shapes=({2: size}, {1: size}),
            dynamo=True,
            verbose=False,
        )
        torch.manual_seed(0)
        for n in (5, 1, 0, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
