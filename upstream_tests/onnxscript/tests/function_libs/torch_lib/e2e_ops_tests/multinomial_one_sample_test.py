# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_multinomial_keeps_the_axis_of_one_sample(self):
        class Model(torch.nn.Module):
            def forward(self, weights):
                return weights.multinomial(1)

        onnx_program = torch.onnx.export(
            Model().eval(), (torch.tensor([0.0, 1.0, 0.0]),), dynamo=True, verbose=False
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
