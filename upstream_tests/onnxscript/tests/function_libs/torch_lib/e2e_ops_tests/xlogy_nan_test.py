# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_xlogy_passes_nan_on(self):
        class Model(torch.nn.Module):
            def forward(self, y, x):
                return torch.xlogy(y, x)

        x = torch.tensor([0.0, -0.0, 1.0, -1.0, 2.0, math.inf, -math.inf, math.nan])
        onnx_program = torch.onnx.export(
            Model().eval(), (x[:, None].clone(), x), dynamo=True, verbose=False
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
