# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import parameterized
import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    @parameterized.parameterized.expand([(torch.int64, 7), (torch.float32, 2.5)])
    def test_arithmetic_takes_a_number_as_its_first_operand(self, dtype, number):
        class Model(torch.nn.Module):
            def forward(self, x):
                divisions = [
                    torch.div(number, x, rounding_mode=mode) for mode in ("floor", "trunc")
                ]
                return (
                    number // x,
                    torch.mul(number, x),
                    torch.add(number, x, alpha=2),
                    *divisions,
                )

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.tensor([2, -2, 9], dtype=dtype),),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
