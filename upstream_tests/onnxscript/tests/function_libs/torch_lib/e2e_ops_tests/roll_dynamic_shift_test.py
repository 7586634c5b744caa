# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_roll_by_a_dynamic_shift(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return torch.fft.fftshift(x), torch.fft.ifftshift(x, 0), x.roll(x.shape[0] + 1)

        def make_inputs(n):
            return (torch.randn(n, 3),)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(5), dynamic_shapes=({0: size},), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (5, 2, 38):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
