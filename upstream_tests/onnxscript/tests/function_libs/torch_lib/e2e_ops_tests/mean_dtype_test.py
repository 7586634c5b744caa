# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_mean_casts_its_input_to_dtype(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x.mean(1, dtype=torch.float32), x.mean(None, True, dtype=torch.float32)

        onnx_program = torch.onnx.export(
            Model().eval(), (torch.tensor([[1, 2], [0, 31]]),), dynamo=True, verbose=False
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
