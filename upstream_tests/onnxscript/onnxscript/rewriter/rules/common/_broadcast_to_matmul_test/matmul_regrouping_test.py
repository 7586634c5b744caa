# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import parameterized

from onnxscript import ir
from onnxscript.rewriter.rules.common import _broadcast_to_matmul


class RegroupingTest(unittest.TestCase):
    @parameterized.parameterized.expand(
        [
            ("regrouped_elements", "4,4", "4,4", "4,2,2", "-1,2,2", "4,4", 0),
            ("regrouped_batches", "1,2,3,4", "2,2,4,5", "2,1,3,4", "2,2,4,5", "2,2,3,5", 0),
            ("merged_batches", "2,3,4,5", "2,3,5,6", "6,4,5", "-1,5,6", "2,3,4,6", 1),
            ("merged_rows", "2,3,4", "4,5", "6,4", "1,4,5", "2,3,5", 1),
        ]
    )
    def test_reshapes_are_dropped_only_if_the_product_is_the_same(
        self, _, x, w, a, b, c, count
    ):
        model = ir.from_onnx_text(f"""
            <ir_version: 10, opset_import: ["" : 18]>
            agraph (float[{x}] x, float[{w}] w) => (float[{c}] y)
            <int64[{a.count(",") + 1}] a = {{{a}}},
             int64[{b.count(",") + 1}] b = {{{b}}},
             int64[{c.count(",") + 1}] c = {{{c}}}>
            {{
                p = Reshape(x, a)
                q = Reshape(w, b)
                r = MatMul(p, q)
                y = Reshape(r, c)
            }}
        """)
        self.assertEqual(_broadcast_to_matmul.rules.apply_to_model(model), count)


if __name__ == "__main__":
    unittest.main()
