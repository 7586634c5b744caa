# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_invstd_of_a_half_batch_norm(self):
        class Model(torch.nn.Module):
            def forward(self, x, w):
                return torch.native_batch_norm(x, w, w, None, None, True, 0.1, 1e-5)[2:]

        def make_inputs(n):
            return torch.randn(n, 3).half(), torch.rand(3).half()

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model,
            make_inputs(5),
            dynamic_shapes=({0: size}, None),
            dynamo=True,
            verbose=False,
        )
        torch.manual_seed(0)
        for n in (5, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(
                onnx_program(*inputs), model(*inputs), check_dtype=False, atol=1e-2, rtol=1e-2
            )


if __name__ == "__main__":
    unittest.main()
