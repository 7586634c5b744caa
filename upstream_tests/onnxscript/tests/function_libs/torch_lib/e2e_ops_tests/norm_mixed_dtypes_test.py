# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_layer_norm_takes_float32_parameters_with_a_half_input(self):
        class Model(torch.nn.Module):
            def forward(self, x, weight, bias):
                return (
                    torch.nn.functional.layer_norm(x, [6], weight, bias),
                    torch.nn.functional.layer_norm(x, [6], weight),
                    torch.native_layer_norm(x, [6], weight, None, 1e-5)[0],
                )

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.randn(3, 4, 6).half(), torch.randn(6), torch.randn(6)),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program, atol=1e-2, rtol=1e-2)

    def test_instance_norm_takes_float32_parameters_with_a_half_input(self):
        class Model(torch.nn.Module):
            def forward(self, x, weight, bias):
                return torch.nn.functional.instance_norm(x, weight=weight, bias=bias)

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.randn(3, 4, 6).half(), torch.randn(4), torch.randn(4)),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program, atol=1e-2, rtol=1e-2)


if __name__ == "__main__":
    unittest.main()
