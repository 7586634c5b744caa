# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_singular_values(self):
        class Model(torch.nn.Module):
            def forward(self, a):
                return (
                    torch.linalg.svdvals(a),
                    torch.linalg.svdvals(torch.cat([a, a], -1).mT),
                    torch.linalg.svdvals(a.sign().relu()),
                    torch.linalg.matrix_norm(a.mT @ a, 2),
                )

        def make_inputs(n):
            return (torch.randn(2, n, 4),)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(5), dynamic_shapes=({1: size},), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (5, 1, 3, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(
                onnx_program(*inputs), model(*inputs), equal_nan=True, atol=1e-4, rtol=1e-4
            )


if __name__ == "__main__":
    unittest.main()
