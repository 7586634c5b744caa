# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_diagonal_ignores_infinities_elsewhere(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x.diagonal(0, 1, 2) * 2

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.full((2, 3, 3), -math.inf).triu(1) + 1,),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
