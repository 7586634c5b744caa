# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_sdpa_takes_a_negative_scale(self):
        class Model(torch.nn.Module):
            def forward(self, q, k, v):
                attend = torch.nn.functional.scaled_dot_product_attention
                return attend(q, k, v, scale=-0.5), attend(
                    q, k[:, :2], v[:, :2], scale=-2.0, enable_gqa=True
                )

        def make_inputs(batch, queries, keys):
            return tuple(torch.randn(batch, 4, n, 8) for n in (queries, keys, keys))

        torch.manual_seed(0)
        axes = dict.fromkeys((0, 2), torch.export.Dim.DYNAMIC)
        onnx_program = torch.onnx.export(
            Model().eval(),
            make_inputs(2, 3, 5),
            dynamic_shapes=(axes, axes, axes),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program, atol=1e-5, rtol=1e-4)
        _testing.assert_onnx_program(
            onnx_program, args=make_inputs(3, 6, 2), atol=1e-5, rtol=1e-4
        )


if __name__ == "__main__":
    unittest.main()
