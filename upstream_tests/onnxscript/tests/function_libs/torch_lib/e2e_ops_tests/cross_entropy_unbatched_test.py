# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    @unittest.skipIf(torch.__version__ < "2.16", "torch.export cannot trace this loss")
    def test_cross_entropy_without_a_batch(self):
        class Model(torch.nn.Module):
            def forward(self, x, target):
                loss = torch.nn.functional.cross_entropy
                return loss(x, target), loss(x, target, x.exp(), reduction="none")

        def make_inputs(n):
            return torch.randn(n), torch.tensor(n - 2)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(5), dynamic_shapes=({0: size}, None), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (5, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
