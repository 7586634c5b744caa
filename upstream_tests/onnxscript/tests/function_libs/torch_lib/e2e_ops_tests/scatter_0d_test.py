# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_scatter_into_a_0d_tensor(self):
        class Model(torch.nn.Module):
            def forward(self, x, index):
                return (
                    x.scatter(0, index, x * 2),
                    x.scatter(0, index, 1.5),
                    x.scatter_add(0, index, x),
                )

        def make_inputs(n):
            return torch.tensor(float(n)), torch.tensor(0)

        model = Model().eval()
        onnx_program = torch.onnx.export(model, make_inputs(-3), dynamo=True, verbose=False)
        torch.manual_seed(0)
        for n in (-3, 2):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
