# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_nonzero_static(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return torch.nonzero_static(x, size=4), torch.nonzero_static(
                    x[:, 0] > 0, size=3, fill_value=7
                )

        def make_inputs(n):
            return (torch.randn(n, 3).relu(),)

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
