# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_conv_transpose_with_output_padding_of_a_stride(self):
        class Model(torch.nn.Module):
            def forward(self, x, weight, bias):
                return (
                    torch.nn.functional.conv_transpose2d(
                        x,
                        weight,
                        bias,
                        stride=(2, 1),
                        padding=1,
                        output_padding=(3, 2),
                        dilation=4,
                    ),
                )

        def make_inputs(n):
            return torch.randn(1, 2, n, 4), torch.randn(2, 3, 3, 2), torch.randn(3)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model,
            make_inputs(5),
            dynamic_shapes=({2: size}, None, None),
            dynamo=True,
            verbose=False,
        )
        torch.manual_seed(0)
        for n in (5, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
