# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_lu_solve(self):
        class Model(torch.nn.Module):
            def forward(self, lu, pivots, b):
                return [
                    torch.linalg.lu_solve(
                        lu, pivots, b if left else b.mT, left=left, adjoint=adjoint
                    )
                    for left in (True, False)
                    for adjoint in (True, False)
                ]

        def make_inputs(n):
            return *torch.linalg.lu_factor(torch.randn(n, n)), torch.randn(2, n, 3)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model,
            make_inputs(5),
            dynamic_shapes=({0: size, 1: size}, {0: size}, {1: size}),
            dynamo=True,
            verbose=False,
        )
        torch.manual_seed(0)
        for n in (5, 1, 7):
            inputs = make_inputs(n)
            torch.testing.assert_close(
                onnx_program(*inputs), model(*inputs), atol=1e-3, rtol=1e-3
            )


if __name__ == "__main__":
    unittest.main()
