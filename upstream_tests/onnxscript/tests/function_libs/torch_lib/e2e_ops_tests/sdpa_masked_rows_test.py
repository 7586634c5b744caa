# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import parameterized
import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    @parameterized.parameterized.expand([(torch.float32, 1e-5), (torch.float16, 1e-2)])
    def test_sdpa_gives_zeros_for_a_query_that_sees_no_key(self, dtype, tolerance):
        class Model(torch.nn.Module):
            def forward(self, q, k, v, visible):
                attend = torch.nn.functional.scaled_dot_product_attention
                bias = torch.zeros_like(visible, dtype=dtype)
                masks = [
                    visible,
                    visible[0, 0],
                    visible[:, :, :1],
                    bias.masked_fill(~visible, -math.inf),
                ]
                if dtype == torch.float32:
                    # A finite value hides nothing: such a row is the mean of the values
                    masks.append(bias.masked_fill(~visible, torch.finfo(dtype).min))
                return [attend(q, k, v, mask) for mask in masks]

        def make_inputs(batch, queries, keys):
            visible = torch.rand(batch, 1, queries, keys) > 0.4
            visible[0, 0, 0] = False
            sizes = (queries, keys, keys)
            return *(torch.randn(batch, 2, n, 8, dtype=dtype) for n in sizes), visible

        torch.manual_seed(0)
        axes = dict.fromkeys((0, 2), torch.export.Dim.DYNAMIC)
        onnx_program = torch.onnx.export(
            Model().eval(),
            make_inputs(2, 3, 5),
            dynamic_shapes=(axes, axes, axes, {**axes, 3: torch.export.Dim.DYNAMIC}),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program, atol=tolerance, rtol=tolerance)
        _testing.assert_onnx_program(
            onnx_program, args=make_inputs(3, 6, 4), atol=tolerance, rtol=tolerance
        )

    def test_sdpa_with_a_mask_keeps_nan_from_its_inputs(self):
        class Model(torch.nn.Module):
            def forward(self, q, visible):
                return torch.nn.functional.scaled_dot_product_attention(q, q, q, visible)

        q = torch.ones(1, 1, 3, 4)
        q[0, 0, 0, 0] = math.nan
        onnx_program = torch.onnx.export(
            Model().eval(), (q, torch.ones(3, 3, dtype=torch.bool)), dynamo=True, verbose=False
        )
        self.assertTrue(onnx_program(q, torch.ones(3, 3, dtype=torch.bool))[0].isnan().all())

    def test_sdpa_with_a_mask_passes_symbolic_shape_inference(self):
        class Model(torch.nn.Module):
            def forward(self, q, visible):
                attend = torch.nn.functional.scaled_dot_product_attention
                return attend(q, q, q, visible), attend(q, q, q, visible.float().log())

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.randn(2, 2, 3, 4), torch.eye(3).bool()),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)
        from onnxruntime.tools import symbolic_shape_infer

        model = symbolic_shape_infer.SymbolicShapeInference.infer_shapes(
            onnx_program.model_proto
        )
        self.assertEqual(len(model.graph.output[0].type.tensor_type.shape.dim), 4)

    @parameterized.parameterized.expand([("bool",), ("float",), ("constant",)])
    def test_sdpa_with_a_mask_is_fused_and_keeps_its_zeros(self, kind):
        class Model(torch.nn.Module):
            def forward(self, x, visible):
                q, k, v = (y.view(2, 5, 2, 8).transpose(1, 2) for y in (x, x.sin(), x.cos()))
                masks = {
                    "bool": visible,
                    "float": visible.float().log(),
                    "constant": torch.ones(5, 5, dtype=torch.bool).tril(-1),
                }
                y = torch.nn.functional.scaled_dot_product_attention(q, k, v, masks[kind])
                return y.transpose(1, 2).reshape(2, 5, 16)

        from onnxscript.rewriter import ort_fusions

        visible = torch.ones(2, 1, 5, 5, dtype=torch.bool).tril(-1)
        onnx_program = torch.onnx.export(
            Model().eval(), (torch.randn(2, 5, 16), visible), dynamo=True, verbose=False
        )
        _, counts = ort_fusions.optimize_for_ort(onnx_program.model)
        self.assertEqual(counts["mha2"], 1)
        _testing.assert_onnx_program(onnx_program, atol=1e-5, rtol=1e-4)


if __name__ == "__main__":
    unittest.main()
