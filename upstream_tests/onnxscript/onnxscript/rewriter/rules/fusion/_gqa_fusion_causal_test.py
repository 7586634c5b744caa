# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import numpy as np
import onnx_ir as ir
import onnxruntime

from onnxscript.rewriter import onnx_fusions

MODEL = """
<ir_version: 10, opset_import: ["" : 23]>
attention (float[1,4,3,8] q, float[1,2,3,8] k, float[1,2,3,8] v,
           float[1,2,2,8] past_k, float[1,2,2,8] past_v)
    => (float[1,4,3,8] y, float[1,2,5,8] all_k, float[1,2,5,8] all_v)
<int64 two = {{2}}, int64[5] groups = {{1,2,2,5,8}}, int64[4] heads = {{1,4,5,8}},
 float[1,4,5,8] k_heads, float[1,4,5,8] v_heads>
{{
    all_k = Concat<axis = -2>(past_k, k)
    k_5d = Unsqueeze(all_k, two)
    k_groups = Expand(k_5d, groups)
    k_heads = Reshape(k_groups, heads)
    all_v = Concat<axis = -2>(past_v, v)
    v_5d = Unsqueeze(all_v, two)
    v_groups = Expand(v_5d, groups)
    v_heads = Reshape(v_groups, heads)
    y = Attention<is_causal = {is_causal}>(q, k_heads, v_heads)
}}
"""


def run(model, feeds):
    session = onnxruntime.InferenceSession(ir.to_proto(model).SerializeToString())
    return session.run(None, feeds)[0]


class GqaFusionCausalTest(unittest.TestCase):
    def test_attention_that_is_not_causal_is_fused(self):
        model = ir.from_onnx_text(MODEL.format(is_causal=0))
        self.assertEqual(onnx_fusions.fuse(model)["GQA"], 1)

    def test_causal_attention_keeps_its_result(self):
        model = ir.from_onnx_text(MODEL.format(is_causal=1))
        rng = np.random.default_rng(0)
        feeds = {
            value.name: rng.standard_normal(value.shape.numpy(), dtype=np.float32)
            for value in model.graph.inputs
        }
        expected = run(model, feeds)

        counts = onnx_fusions.fuse(model)

        np.testing.assert_allclose(run(model, feeds), expected, atol=1e-5)
        self.assertEqual(counts["GQA"], 0)


if __name__ == "__main__":
    unittest.main()
