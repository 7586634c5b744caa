# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_mm_and_bmm_of_complex_tensors(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                z = torch.view_as_complex(x)
                results = torch.mm(z.t(), z), torch.bmm(z.view(-1, 2, 2), z.view(-1, 2, 2))
                return [torch.view_as_real(y) if y.is_complex() else y for y in results]

        def make_inputs(n):
            return (torch.randn(n, 4, 2),)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(5), dynamic_shapes=({0: size},), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (5, 1):
            inputs = make_inputs(n)
            torch.testing.assert_close(
                onnx_program(*inputs), model(*inputs), equal_nan=True, atol=1e-4, rtol=1e-4
            )


if __name__ == "__main__":
    unittest.main()
