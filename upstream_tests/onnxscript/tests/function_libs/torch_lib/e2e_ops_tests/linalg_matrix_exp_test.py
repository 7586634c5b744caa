# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_linalg_matrix_exp(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return (
                    x.matrix_exp(),
                    (x * 0).matrix_exp(),
                    torch.linalg.matrix_exp(30 * (x - x.mT).double()),
                )

        def make_inputs(n):
            return (torch.randn(n // 2, n, n) / 2,)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model,
            make_inputs(4),
            dynamic_shapes=({0: size, 1: size, 2: size},),
            dynamo=True,
            verbose=False,
        )
        torch.manual_seed(0)
        for n in (4, 2, 1, 0, 13):
            inputs = make_inputs(n)
            torch.testing.assert_close(
                onnx_program(*inputs), model(*inputs), equal_nan=True, atol=1e-4, rtol=1e-4
            )


if __name__ == "__main__":
    unittest.main()
