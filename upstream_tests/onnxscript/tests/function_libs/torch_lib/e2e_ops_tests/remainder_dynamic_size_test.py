# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_remainder_by_a_dynamic_size(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x % x.shape[0]

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.tensor([5, -1, 9]),),
            dynamic_shapes=({0: torch.export.Dim.DYNAMIC},),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)
        _testing.assert_onnx_program(onnx_program, args=(torch.arange(-9, 9, 4),))


if __name__ == "__main__":
    unittest.main()
