# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_shift_operators_between_tensors(self):
        class Model(torch.nn.Module):
            def forward(self, x, y):
                return x << y, x >> y, x.int() >> y, x.int() << y[1]

        def make_inputs(n):
            return torch.randint(-99, 99, (n, 4)), torch.tensor([0, 1, 5, 20])

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(5), dynamic_shapes=({0: size}, {}), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (5, 1, 0, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
