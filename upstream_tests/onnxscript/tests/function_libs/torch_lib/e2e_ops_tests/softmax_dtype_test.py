# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_softmax_casts_its_input_to_dtype(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x.half().softmax(1, dtype=torch.float32).log(), x.log_softmax(
                    1, dtype=torch.float32
                )

        onnx_program = torch.onnx.export(
            Model().eval(), (torch.tensor([[1, 2], [0, 31]]),), dynamo=True, verbose=False
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
