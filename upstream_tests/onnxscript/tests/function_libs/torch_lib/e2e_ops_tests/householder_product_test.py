# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_householder_product_and_ormqr(self):
        class Model(torch.nn.Module):
            def forward(self, a, tau):
                return (
                    torch.linalg.householder_product(a, tau),
                    torch.ormqr(a, tau, a, transpose=True),
                    torch.ormqr(a, tau, a.mT, left=False),
                    torch.ormqr(a, tau, a.mT, left=False, transpose=True),
                )

        def make_inputs(n):
            return tuple(torch.geqrf(torch.randn(2, n, 3)))

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(5), dynamic_shapes=({1: size}, None), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (5, 3, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(
                onnx_program(*inputs), model(*inputs), equal_nan=True, atol=1e-4, rtol=1e-4
            )


if __name__ == "__main__":
    unittest.main()
