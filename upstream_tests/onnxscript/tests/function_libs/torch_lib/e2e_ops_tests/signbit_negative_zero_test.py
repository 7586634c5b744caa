# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_signbit_of_negative_zero_is_true(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x.signbit(), x.double().signbit(), x.half().signbit()

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.tensor([-0.0, 0.0, 2.0, -1e-40, math.inf, -math.inf, math.nan]),),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
