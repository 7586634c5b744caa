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

        model = Model().eval()
        for height in (10, 90):
            x = torch.randn(1, 2, height, 7)
            onnx_program = torch.onnx.export(model, (x,), dynamo=True, verbose=False)
            torch.testing.assert_close(onnx_program(x), model(x), atol=2e-4, rtol=0)


if __name__ == "__main__":
    unittest.main()
