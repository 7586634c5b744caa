# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_pad_reads_what_a_negative_amount_crops(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                pad = torch.nn.functional.pad
                return pad(x, (3, -5), mode="reflect"), pad(x, (2, -7), mode="replicate")

        def make_inputs(n):
            return (torch.randn(n, 2, 7),)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(5), dynamic_shapes=({0: size},), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (5, 1):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
