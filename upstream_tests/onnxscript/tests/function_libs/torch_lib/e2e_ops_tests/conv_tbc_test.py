# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_conv_tbc(self):
        class Model(torch.nn.Module):
            def forward(self, x, weight, bias):
                return (torch.conv_tbc(x, weight, bias, 1),)

        program = torch.onnx.export(
            Model().eval(),
            (torch.randn(7, 2, 3), torch.randn(4, 3, 5), torch.randn(5)),
            dynamo=True,
            verbose=False,
        )
        inputs = (torch.randn(7, 2, 3), torch.randn(4, 3, 5), torch.randn(5))
        torch.testing.assert_close(program(*inputs), Model()(*inputs), rtol=1e-4, atol=1e-4)


if __name__ == "__main__":
    unittest.main()
