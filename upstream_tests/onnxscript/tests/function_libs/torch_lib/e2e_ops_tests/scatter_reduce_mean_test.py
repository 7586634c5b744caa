# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_scatter_reduce_computes_the_mean(self):
        class Model(torch.nn.Module):
            def forward(self, x, index, source):
                return [
                    x.to(dtype).scatter_reduce(
                        0, index, source.to(dtype), "mean", include_self=include
                    )
                    for dtype in (torch.float32, torch.int64)
                    for include in (True, False)
                ]

        index, source = torch.tensor([0, 0, 2, 0]), torch.tensor([-1.0, -2.0, 4.0, -7.0])
        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.tensor([5.0, 6.0, 7.0]), index, source),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
