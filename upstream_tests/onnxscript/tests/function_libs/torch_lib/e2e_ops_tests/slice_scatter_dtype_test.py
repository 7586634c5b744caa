# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_slice_scatter_casts_its_source(self):
        class Model(torch.nn.Module):
            def forward(self, x, source):
                return x.slice_scatter(source, 0, 1, 2)

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.randn(3, 3), torch.randn(1, 3).double()),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
