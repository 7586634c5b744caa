# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_pseudoinverse(self):
        class Model(torch.nn.Module):
            def forward(self, a):
                return (
                    torch.linalg.pinv(a),
                    torch.pinverse(a.mT),
                    torch.linalg.pinv(torch.cat([a, a, a * 0], -1)),
                    torch.linalg.pinv(a, atol=1.5),
                    torch.linalg.pinv(a[:, :1].expand(2, 4, 4), hermitian=True),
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
                onnx_program(*inputs), model(*inputs), atol=1e-3, rtol=1e-3
            )


if __name__ == "__main__":
    unittest.main()
