# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_interpolate_with_a_scale_that_float32_rounds(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                interpolate = torch.nn.functional.interpolate
                return (
                    interpolate(x, scale_factor=(0.7, 0.53), mode="bilinear"),
                    interpolate(x, scale_factor=(0.29, 0.53), mode="nearest"),
                )

        def make_inputs(n):
            return (torch.randn(1, 2, n, 100),)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(90), dynamic_shapes=({2: size},), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (90, 100, 10, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(
                onnx_program(*inputs), model(*inputs), equal_nan=True, atol=2e-4, rtol=0
            )


if __name__ == "__main__":
    unittest.main()
