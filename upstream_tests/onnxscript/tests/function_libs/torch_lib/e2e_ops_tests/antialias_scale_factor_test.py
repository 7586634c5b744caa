# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_antialiased_interpolate_with_a_scale_factor(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return [
                    torch.nn.functional.interpolate(
                        x, scale_factor=scale, mode=mode, antialias=True
                    )
                    for scale, mode in ((0.75, "bilinear"), ((0.7, 1.3), "bicubic"))
                ]

        def make_inputs(n):
            return (torch.randn(1, 2, n, 7),)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(10), dynamic_shapes=({2: size},), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (10, 90, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(
                onnx_program(*inputs), model(*inputs), equal_nan=True, atol=2e-4, rtol=0
            )


if __name__ == "__main__":
    unittest.main()
