# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_copy_broadcasts_its_source(self):
        class Model(torch.nn.Module):
            def forward(self, x, row):
                return x.clone().copy_(row).sum(0), x.clone().copy_(3).sum(0)

        onnx_program = torch.onnx.export(
            Model().eval(), (torch.randn(3, 4), torch.randn(1, 4)), dynamo=True, verbose=False
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
