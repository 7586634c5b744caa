# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import parameterized
import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    @parameterized.parameterized.expand([(torch.int64,), (torch.uint8,)])
    def test_isnan_and_isfinite_take_integer_tensors(self, dtype):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x.isnan(), x.isfinite()

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.tensor([0, 1, 200], dtype=dtype),),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
