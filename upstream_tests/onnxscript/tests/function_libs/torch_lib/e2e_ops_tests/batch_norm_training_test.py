# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import parameterized
import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    @parameterized.parameterized.expand([((4, 3),), ((2, 3, 5),)])
    def test_batch_norm_in_training_mode_uses_the_batch(self, shape):
        class Model(torch.nn.Module):
            def forward(self, x, weight):
                mean, var = weight + 1, weight + 2
                trained = torch.nn.functional.batch_norm(
                    x, mean, var, weight, training=True, momentum=0.25
                )
                return (
                    trained,
                    mean * 2,
                    var * 2,
                    torch.nn.functional.batch_norm(x, mean, var, weight),
                )

        onnx_program = torch.onnx.export(
            Model().eval(), (torch.randn(shape) + 3, torch.rand(3)), dynamo=True, verbose=False
        )
        _testing.assert_onnx_program(onnx_program, rtol=1e-4, atol=1e-4)


if __name__ == "__main__":
    unittest.main()
