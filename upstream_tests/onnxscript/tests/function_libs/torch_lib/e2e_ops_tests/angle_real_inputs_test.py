# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_angle_of_integers_and_nan(self):
        class Model(torch.nn.Module):
            def forward(self, x, whole):
                return x.angle(), whole.angle()

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.tensor([0.0, 2.0, -1.0, math.nan]), torch.tensor([-2, 0, 2])),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
