# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_einsum_broadcasts_and_sums_the_ellipsis(self):
        class Model(torch.nn.Module):
            def forward(self, x, y):
                return (
                    torch.einsum("...ij,...jk->...ik", x, y),
                    torch.einsum("...ij, j...k", x, y),
                    torch.einsum("...ij->j", x),
                    torch.einsum("...ik, ...j -> ij", x, y),
                    torch.einsum("...i,ij->...j", x, y),
                )

        def make_inputs(n):
            return torch.randn(n, 4, 3, 4), torch.randn(4, 2)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(5), dynamic_shapes=({0: size}, {}), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (5, 1, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(
                onnx_program(*inputs), model(*inputs), equal_nan=True, atol=1e-4, rtol=1e-4
            )


if __name__ == "__main__":
    unittest.main()
