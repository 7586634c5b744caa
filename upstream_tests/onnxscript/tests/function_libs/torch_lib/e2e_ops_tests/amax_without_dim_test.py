# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_amax_and_amin_reduce_all_axes_without_dim(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x.amax(), x.amin(keepdim=True), x.amax((0, -1)), x.amin(1), *x.aminmax()

        onnx_program = torch.onnx.export(
            Model().eval(), (torch.randn(2, 3, 4),), dynamo=True, verbose=False
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
