# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_sign_of_nan_is_zero(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x.sign(), x.double().sign(), x.half().sign()

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.tensor([0.0, 2.0, -math.inf, math.nan]),),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
