# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_vector_norm_keeps_the_rank_without_dim(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return [
                    torch.linalg.vector_norm(tensor, keepdim=keepdim)
                    for tensor in (x, x[0, 0])
                    for keepdim in (True, False)
                ]

        onnx_program = torch.onnx.export(
            Model().eval(), (torch.randn(2, 3),), dynamo=True, verbose=False
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
