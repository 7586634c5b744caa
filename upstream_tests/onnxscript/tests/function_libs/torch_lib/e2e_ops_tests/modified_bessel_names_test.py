# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_modified_bessel_i0_and_i1(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return torch.special.modified_bessel_i0(x), torch.special.modified_bessel_i1(x)

        def make_inputs(n):
            return (torch.randn(n) * 10,)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(5), dynamic_shapes=({0: size},), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (5, 1, 0, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(
                onnx_program(*inputs), model(*inputs), equal_nan=True, atol=0, rtol=1e-5
            )


if __name__ == "__main__":
    unittest.main()
