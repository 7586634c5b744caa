# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_cholesky_solve_and_inverse(self):
        class Model(torch.nn.Module):
            def forward(self, a, b):
                return (
                    torch.cholesky_solve(b, a),
                    torch.cholesky_solve(b, a, True),
                    torch.cholesky_inverse(a),
                    torch.cholesky_inverse(a, True),
                )

        def make_inputs(n):
            return torch.rand(n, n) + torch.eye(n), torch.randn(2, n, 3)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model,
            make_inputs(5),
            dynamic_shapes=({0: size, 1: size}, {1: size}),
            dynamo=True,
            verbose=False,
        )
        torch.manual_seed(0)
        for n in (5, 1, 7):
            inputs = make_inputs(n)
            torch.testing.assert_close(
                onnx_program(*inputs), model(*inputs), equal_nan=True, atol=1e-4, rtol=1e-4
            )


if __name__ == "__main__":
    unittest.main()
