# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_convolution_with_one_element_lists(self):
        class Model(torch.nn.Module):
            def forward(self, x, weight):
                functional = torch.nn.functional
                return (
                    functional.conv2d(
                        x[:, :, 0], weight[:, :, 0], stride=[2], padding=[1], dilation=[2]
                    ),
                    functional.conv_transpose3d(x, weight, stride=[2], output_padding=[1]),
                )

        def make_inputs(n):
            return torch.randn(n, 2, 4, 5, 5), torch.randn(2, 2, 3, 3, 3)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(2), dynamic_shapes=({0: size}, {}), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (2, 3):
            inputs = make_inputs(n)
            torch.testing.assert_close(
                onnx_program(*inputs), model(*inputs), equal_nan=True, atol=1e-4, rtol=1e-4
            )


if __name__ == "__main__":
    unittest.main()
