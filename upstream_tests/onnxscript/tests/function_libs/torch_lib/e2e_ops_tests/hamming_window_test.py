# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_hamming_window_has_pytorchs_coefficients(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x * torch.hamming_window(8)

        onnx_program = torch.onnx.export(
            Model().eval(), (torch.ones(8),), dynamo=True, verbose=False
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
