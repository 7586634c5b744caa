# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_linalg_solve(self):
        class Model(torch.nn.Module):
            def forward(self, a, b):
                solve = torch.linalg.solve
                return (
                    solve(a, b),
                    solve(a, b[:, 0]),
                    solve(a, a[:, 0]),
                    solve(a, b.T, left=False),
                    *torch.linalg.solve_ex(a[0], a),
                )

        def make_inputs(n):
            a = torch.randn(2, n, n) * (1 - torch.eye(n)) + 4 * n * torch.eye(n).roll(1, 0)
            return a, torch.randn(n, 3)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model,
            make_inputs(4),
            dynamic_shapes=({1: size, 2: size}, {0: size}),
            dynamo=True,
            verbose=False,
        )
        torch.manual_seed(0)
        for n in (4, 1, 13):
            inputs = make_inputs(n)
            torch.testing.assert_close(
                onnx_program(*inputs), model(*inputs), equal_nan=True, atol=1e-4, rtol=1e-4
            )


if __name__ == "__main__":
    unittest.main()
