# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_signbit_of_a_0d_integer(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return (torch.signbit(x),)

        def make_inputs(n):
            return (torch.tensor(3 - n),)

        model = Model().eval()
        onnx_program = torch.onnx.export(model, make_inputs(5), dynamo=True, verbose=False)
        torch.manual_seed(0)
        for n in (5, 1):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
