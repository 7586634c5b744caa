# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_private_convolution(self):
        class Model(torch.nn.Module):
            def forward(self, x, weight):
                options = (None, [2, 2], [1, 0], [1, 1], False, [0, 0], 1, False, False, True)
                return (
                    torch._convolution(x, weight, *options),  # pylint: disable=protected-access
                    torch._convolution(x, weight, *options, True),  # pylint: disable=protected-access
                )

        program = torch.onnx.export(
            Model().eval(),
            (torch.randn(2, 3, 8, 8), torch.randn(4, 3, 3, 3)),
            dynamo=True,
            verbose=False,
        )
        inputs = (torch.randn(2, 3, 8, 8), torch.randn(4, 3, 3, 3))
        torch.testing.assert_close(program(*inputs), Model()(*inputs), rtol=1e-4, atol=1e-4)


if __name__ == "__main__":
    unittest.main()
