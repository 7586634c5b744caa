# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_logit_keeps_nan_and_applies_crossed_bounds(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x.logit(0.2), x.logit(0.6)

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.tensor([0.1, 0.5, 0.9, math.nan]),),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
