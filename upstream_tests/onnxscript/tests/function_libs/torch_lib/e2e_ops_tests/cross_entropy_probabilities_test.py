# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_cross_entropy_with_probabilities(self):
        class Model(torch.nn.Module):
            def forward(self, x, target, weight):
                loss = torch.nn.functional.cross_entropy
                return (
                    loss(x, target),
                    loss(x, target, weight, label_smoothing=0.2),
                    loss(x, target, weight, reduction="none"),
                    loss(x.sum((0, 2)), weight, weight, reduction="sum"),
                )

        def make_inputs(n):
            return torch.randn(n, 4, 2), torch.rand(n, 4, 2), torch.rand(4)

        model = Model().eval()
        onnx_program = torch.onnx.export(model, make_inputs(5), dynamo=True, verbose=False)
        torch.manual_seed(0)
        inputs = make_inputs(5)
        torch.testing.assert_close(
            onnx_program(*inputs), model(*inputs), equal_nan=True, atol=1e-4, rtol=1e-4
        )


if __name__ == "__main__":
    unittest.main()
