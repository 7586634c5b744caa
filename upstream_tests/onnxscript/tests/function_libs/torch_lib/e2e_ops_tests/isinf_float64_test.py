# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_isinf_takes_a_large_float64_for_finite(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x.isinf(), x.isposinf(), x.isneginf(), x.half().isinf()

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.tensor([1e300, -1e300, math.inf, -math.inf, 0], dtype=torch.float64),),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
