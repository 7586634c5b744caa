# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_clamp_keeps_an_infinity_on_its_open_side(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x.clamp(min=0), x.clamp(max=0.5), x.clamp_min(0.5), x.clamp_max(0)

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.tensor([math.inf, -math.inf, 1.0]),),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
