# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_nonzero_of_a_scalar_has_no_columns(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x[0].nonzero(), x[1].nonzero()

        onnx_program = torch.onnx.export(
            Model().eval(), (torch.arange(2),), dynamo=True, verbose=False
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
