# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_sdpa_takes_inputs_of_any_rank(self):
        class Model(torch.nn.Module):
            def forward(self, q, k, v):
                attend = torch.nn.functional.scaled_dot_product_attention
                return (
                    attend(q[0, 0], k[0, 0], v[0, 0]),
                    attend(q[:, 0], k[:, 0], v[:, 0], is_causal=True),
                    attend(q[None], k[None], v[None]),
                    attend(q, k[0, 0], v[0, 0]),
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

    def test_sdpa_repeats_key_and_value_heads_separately(self):
        class Model(torch.nn.Module):
            def forward(self, q, k, v):
                attend = torch.nn.functional.scaled_dot_product_attention
                return (
                    attend(q, k, v[:, :2], enable_gqa=True),
                    attend(q[0], k[0, :2], v[0, :1], enable_gqa=True),
                    attend(q[None], k[None, :, :2], v[None, :, :2], enable_gqa=True),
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
