# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_arithmetic_with_complex_python_numbers(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                results = (
                    1j * x,
                    x.cos() + (2 - 1j) * x,
                    x - 2j,
                    x / (1 + 2j),
                    0.1j * x.double(),
                )
                return tuple(torch.view_as_real(result) for result in results)

        def make_inputs(n):
            return (torch.randn(n, 2),)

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
