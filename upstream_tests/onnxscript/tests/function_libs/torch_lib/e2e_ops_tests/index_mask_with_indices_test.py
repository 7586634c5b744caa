# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_index_takes_a_mask_next_to_an_index(self):
        class Model(torch.nn.Module):
            def forward(self, x, rows, plane, index):
                return x[rows, index], x[plane, index], x[index, :, rows], x[rows], x[:, plane]

        rows, index = torch.tensor([True, False, True]), torch.tensor([2])
        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.randn(3, 3, 3), rows, torch.eye(3).bool(), index),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
