# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_cross_without_dim_takes_the_first_axis_of_size_3(self):
        class Model(torch.nn.Module):
            def forward(self, x, y):
                return torch.cross(x, y), torch.cross(x, y, dim=2), torch.linalg.cross(x, y)

        def make_inputs(n):
            return torch.randn(3, n, 3), torch.randn(3, n, 3)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model,
            make_inputs(5),
            dynamic_shapes=({1: size}, {1: size}),
            dynamo=True,
            verbose=False,
        )
        torch.manual_seed(0)
        for n in (5, 1, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
