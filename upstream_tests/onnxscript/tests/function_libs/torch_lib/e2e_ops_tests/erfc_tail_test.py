# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_erfc_and_erfcx_are_accurate_for_large_inputs(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x.erfc(), torch.special.erfcx(x)

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.tensor([-math.inf, -3, 0, 1, 2, 3, 5, 8, 1e4, math.inf, math.nan]),),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program, rtol=1e-5, atol=1e-30)


if __name__ == "__main__":
    unittest.main()
