# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_histc_takes_its_range_from_the_data(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return torch.histc(x), torch.histc(x.round(), 4), torch.histc(x, 3, 2, 2)

        def make_inputs(n):
            return (torch.randn(n, 1),)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(5), dynamic_shapes=({0: size},), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (5, 1, 0, 337):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
