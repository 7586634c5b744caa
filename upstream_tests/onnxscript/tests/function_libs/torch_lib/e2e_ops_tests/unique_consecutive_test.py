# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_unique_consecutive_of_any_dtype_and_dim(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return [
                    result
                    for y, dim in (
                        (x.float(), None),
                        (x.int() + 2147483646, None),
                        (x, 0),
                        (x > 0, -2),
                    )
                    for result in torch.unique_consecutive(
                        y, return_inverse=True, return_counts=True, dim=dim
                    )
                ]

        def make_inputs(n):
            return (torch.randint(2, (n, 2)),)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(5), dynamic_shapes=({0: size},), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (5, 1, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
