# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_arange_with_a_fractional_step_counts_in_float64(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x + torch.arange(0, 0.3, 0.1), x + torch.arange(
                    0.1, 1, 0.2, dtype=torch.float64
                )

        onnx_program = torch.onnx.export(
            Model().eval(), (torch.ones(1),), dynamo=True, verbose=False
        )
        _testing.assert_onnx_program(onnx_program)
        expected = 1 + torch.arange(0.1, 1, 0.2, dtype=torch.float64)
        torch.testing.assert_close(
            onnx_program(torch.ones(1))[1], expected, rtol=1e-14, atol=0
        )


if __name__ == "__main__":
    unittest.main()
