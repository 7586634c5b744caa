# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_irfft_with_a_dynamic_length(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                half = torch.fft.irfft(torch.fft.rfft(x) * 2, n=x.shape[1])
                return half, torch.fft.irfft2(torch.fft.rfft2(x), s=x.shape, norm="ortho")

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.randn(2, 16),),
            dynamic_shapes=({0: "batch", 1: "length"},),
            dynamo=True,
            verbose=False,
        )
        for shape in [(2, 16), (3, 22), (4, 7)]:
            x = torch.randn(shape)
            torch.testing.assert_close(onnx_program(x), Model()(x), rtol=1e-3, atol=1e-3)


if __name__ == "__main__":
    unittest.main()
