# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_linalg_inv(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return (
                    torch.linalg.inv(x),
                    x.double().inverse(),
                    torch.linalg.inv_ex(x.triu(1)).info > 0,
                )

        def make_inputs(n):
            # The large elements are off the diagonal, so that pivoting is needed
            x = torch.randn(n // 2, n, n) * (1 - torch.eye(n)) + 4 * n * torch.eye(n).roll(
                1, 0
            )
            return (x,)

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
