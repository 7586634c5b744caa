# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_squeeze_of_several_axes_that_are_not_of_size_one(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x.squeeze((0, 2)) * 2

        onnx_program = torch.onnx.export(
            Model().eval(), (torch.randn(3, 1, 4),), dynamo=True, verbose=False
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
