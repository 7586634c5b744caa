# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_lu_factor(self):
        class Model(torch.nn.Module):
            def forward(self, a):
                return (
                    *torch.linalg.lu_factor(a),
                    *torch.linalg.lu_factor_ex(a.mT),
                    *torch.linalg.lu_factor_ex(a * 0),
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
