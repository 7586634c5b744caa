# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_sym_numel(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                w, variance = torch.ones(3), torch.ones(3)
                torch.ops.aten._batch_norm_with_update(x, w, w, w * 0, variance, 0.1, 1e-5)
                return (variance,)

        def make_inputs(n):
            return (torch.randn(n, 3),)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(5), dynamic_shapes=({0: size},), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (5, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
