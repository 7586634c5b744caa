# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_exp_of_complex_numbers(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return (torch.view_as_real(torch.view_as_complex(x).exp()),)

        def make_inputs(n):
            x = torch.randn(n, 5, 2)
            x[:, :3] = torch.tensor([[0.0, 0.0], [200.0, 0.0], [-math.inf, 1.0]])
            return (x,)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(5), dynamic_shapes=({0: size},), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (5, 1, 0, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
