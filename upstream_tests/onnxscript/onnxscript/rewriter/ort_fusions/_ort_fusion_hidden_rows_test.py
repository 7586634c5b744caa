# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import numpy as np
import onnx_ir as ir
import parameterized

from onnxscript.rewriter import ort_fusions, testing


class HiddenRowsTest(unittest.TestCase):
    @parameterized.parameterized.expand([(True, 1), (True, 2), (False, 1), (False, 2)])
    def test_attention_is_fused_and_hidden_rows_stay_zero(self, on_weights, heads):
        attend = (
            "kept = Where(hidden, zero, weights)  result = MatMul(kept, v)"
            if on_weights
            else "all_rows = MatMul(weights, v)  result = Where(hidden, zero, all_rows)"
        )
        model = ir.from_onnx_text(f"""
            <ir_version: 10, opset_import: ["" : 18]>
            agraph (float[B, S, 16] x, float[B, {heads}, S, S] mask,
                    bool[B, {heads}, S, 1] hidden) => (float[B, S, 16] y)
            <float zero = {{0}},
             int64[4] split = {{0, 0, 2, 8}},
             int64[3] merge = {{0, 0, 16}}>
            {{
                heads = Reshape(x, split)
                q = Transpose<perm = [0, 2, 1, 3]>(heads)
                x_k = Sin(x)
                k_heads = Reshape(x_k, split)
                k = Transpose<perm = [0, 2, 3, 1]>(k_heads)
                x_v = Cos(x)
                v_heads = Reshape(x_v, split)
                v = Transpose<perm = [0, 2, 1, 3]>(v_heads)
                scores = MatMul(q, k)
                masked = Add(scores, mask)
                weights = Softmax<axis = -1>(masked)
                {attend}
                transposed = Transpose<perm = [0, 2, 1, 3]>(result)
                y = Reshape(transposed, merge)
            }}
        """)
        original = ir.to_proto(model)

        _, counts = ort_fusions.optimize_for_ort(model)

        self.assertEqual(counts["mha2"], 1)
        rng = np.random.default_rng(0)
        x = rng.standard_normal((3, 5, 16), dtype=np.float32)
        mask = rng.standard_normal((3, heads, 5, 5), dtype=np.float32)
        hidden = rng.random((3, heads, 5, 1)) < 0.3
        testing.assert_numerically_equal(original, model, (x, mask, hidden), atol=1e-4)


if __name__ == "__main__":
    unittest.main()
