# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_log2_and_log10_are_accurate_in_float64(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x.log2(), x.log10()

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.tensor([8.0, 1e3, 0.3], dtype=torch.float64),),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program, rtol=1e-14, atol=0)


if __name__ == "__main__":
    unittest.main()
