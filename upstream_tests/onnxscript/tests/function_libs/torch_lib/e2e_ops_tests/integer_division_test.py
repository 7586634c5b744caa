# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import parameterized
import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    @parameterized.parameterized.expand(
        [(torch.int64, 2**60), (torch.int32, 2**30), (torch.int16, 2**14)]
    )
    def test_div_with_rounding_is_exact_for_large_integers(self, dtype, large):
        class Model(torch.nn.Module):
            def forward(self, x, y):
                return [
                    torch.div(x, divisor, rounding_mode=mode)
                    for mode in ("floor", "trunc")
                    for divisor in (y, 3, -7)
                ]

        x = torch.tensor([[large + 1], [-large - 1], [6], [-6], [0]], dtype=dtype)
        onnx_program = torch.onnx.export(
            Model().eval(),
            (x, torch.tensor([1, 3, -3], dtype=dtype)),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
