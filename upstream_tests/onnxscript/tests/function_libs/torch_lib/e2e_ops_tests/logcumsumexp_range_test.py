# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_logcumsumexp_is_finite_far_below_the_maximum(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x.logcumsumexp(0), x.logcumsumexp(-1), x[:1].logcumsumexp(0)

        x = torch.tensor([-math.inf, -math.inf, -2000, -2001, 3, 4, 900, math.inf])
        onnx_program = torch.onnx.export(
            Model().eval(),
            (x.repeat(3, 1),),
            dynamic_shapes=({1: torch.export.Dim.DYNAMIC},),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)
        _testing.assert_onnx_program(
            onnx_program, args=(torch.linspace(1, 3000, 300).reshape(3, 100),)
        )
        self.assertLess(len(list(onnx_program.model.graph.all_nodes())), 100)


if __name__ == "__main__":
    unittest.main()
