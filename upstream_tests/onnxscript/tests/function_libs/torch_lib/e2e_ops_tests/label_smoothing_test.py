# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_cross_entropy_applies_label_smoothing(self):
        class Model(torch.nn.Module):
            def forward(self, x, target, weight):
                return [
                    torch.nn.functional.cross_entropy(
                        x, target, w, reduction=reduction, label_smoothing=0.2
                    )
                    for reduction in ("none", "sum", "mean")
                    for w in (None, weight)
                ]

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.randn(2, 3, 2), torch.tensor([[0, 2], [-100, 1]]), torch.rand(3)),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
