# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_floor_divide_of_integers_by_a_float(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x // 2.5

        onnx_program = torch.onnx.export(
            Model().eval(), (torch.tensor([5, -1, 9]),), dynamo=True, verbose=False
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
