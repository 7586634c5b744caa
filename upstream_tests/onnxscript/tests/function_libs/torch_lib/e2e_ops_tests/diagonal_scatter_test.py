# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_diagonal_scatter(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                y = x.clone()
                y.diagonal(1, 0, 2).add_(1)
                return (
                    y,
                    x.diagonal_scatter(x[..., 0, :3] * 2, -1, -1, 1),
                    x[0].diagonal_scatter(x[0, 0, :0], 4),
                )

        def make_inputs(n):
            return (torch.randn(n, 3, 4),)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(5), dynamic_shapes=({0: size},), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (5, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
