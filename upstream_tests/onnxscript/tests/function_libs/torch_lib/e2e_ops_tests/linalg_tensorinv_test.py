# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_tensorinv(self):
        class Model(torch.nn.Module):
            def forward(self, a):
                return (torch.linalg.tensorinv(a),)

        def make_inputs(n):
            return (torch.randn(n, 2, 2 * n).double(),)

        model = Model().eval()
        onnx_program = torch.onnx.export(model, make_inputs(3), dynamo=True, verbose=False)
        torch.manual_seed(0)
        inputs = make_inputs(3)
        torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
