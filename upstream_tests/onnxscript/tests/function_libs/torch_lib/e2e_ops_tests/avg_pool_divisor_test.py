# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_avg_pool_applies_divisor_override(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return [
                    pool(x, kernel, stride, padding, ceil_mode, False, divisor_override=5)
                    for pool in (
                        torch.nn.functional.avg_pool2d,
                        torch.nn.functional.avg_pool3d,
                    )
                    for kernel, stride, padding in (
                        (2, 2, 0),
                        (3, 2, 1),
                        (2, 3, 1),
                        (3, 1, 0),
                        (1, 2, 0),
                    )
                    for ceil_mode in (False, True)
                ]

        onnx_program = torch.onnx.export(
            Model().eval(), (torch.randn(2, 5, 6, 7),), dynamo=True, verbose=False
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
