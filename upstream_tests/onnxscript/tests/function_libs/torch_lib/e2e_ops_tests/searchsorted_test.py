# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import parameterized
import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    @parameterized.parameterized.expand([(False,), (True,)])
    def test_searchsorted_at_a_static_or_dynamic_length(self, dynamic):
        class Model(torch.nn.Module):
            def forward(self, rows, x):
                edges = rows[0]
                order = torch.arange(edges.shape[0]).flip(0)
                return (
                    torch.searchsorted(edges, x),
                    torch.searchsorted(rows, x, right=True),
                    torch.searchsorted(edges, x[0, 0], side="right", out_int32=True),
                    torch.searchsorted(edges.flip(0), x, sorter=order),
                    torch.searchsorted(edges.int(), x / 2),
                    torch.searchsorted(edges.long(), 0.5),
                    torch.searchsorted(edges.double(), 1),
                )

        def make_inputs(length, count):
            # Few distinct values, so that there are ties
            rows = torch.randint(-3, 4, (2, length)).float().sort().values
            x = torch.randint(-4, 5, (2, count)).float()
            x[1, :3] = torch.tensor([math.nan, math.inf, -math.inf])
            return rows, x

        axes = {1: torch.export.Dim.DYNAMIC} if dynamic else {}
        onnx_program = torch.onnx.export(
            Model().eval(),
            make_inputs(8, 9),
            dynamic_shapes=(axes, axes),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)
        if dynamic:
            _testing.assert_onnx_program(onnx_program, args=make_inputs(3, 4))
            _testing.assert_onnx_program(onnx_program, args=make_inputs(70, 30))


if __name__ == "__main__":
    unittest.main()
