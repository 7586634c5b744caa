# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_var_of_too_few_elements(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return (
                    x.var(0),
                    x.std(0, correction=0),
                    x.var(),
                    x.var(0, correction=3),
                    x.var(1),
                )

        def make_inputs(n):
            return (torch.randn(n, 3),)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(5), dynamic_shapes=({0: size},), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (5, 2, 1, 0):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
