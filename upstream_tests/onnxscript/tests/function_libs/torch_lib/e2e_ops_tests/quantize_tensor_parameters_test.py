# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_quantize_with_a_scale_and_a_zero_point_that_are_tensors(self):
        __import__("torch.ao.quantization.fx._decomposed")  # Defines the operators

        class Model(torch.nn.Module):
            def forward(self, x, scale, zero_point):
                ops = torch.ops.quantized_decomposed
                options = (scale, zero_point, 0, 255, torch.uint8)
                quantized = ops.quantize_per_tensor.tensor(x, *options)
                return ops.dequantize_per_tensor.tensor(quantized, *options)

        x = torch.linspace(-3, 3, 8)
        scale = torch.tensor([0.25], dtype=torch.float64)
        program = torch.onnx.export(
            Model().eval(), (x, scale, torch.tensor([4])), dynamo=True, verbose=False
        )
        inputs = (x, scale / 2, torch.tensor([100]))
        torch.testing.assert_close(program(*inputs)[0], Model()(*inputs))


if __name__ == "__main__":
    unittest.main()
