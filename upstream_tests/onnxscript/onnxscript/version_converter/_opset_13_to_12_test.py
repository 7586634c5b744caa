# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import numpy as np
import onnx
import onnx_ir as ir
import parameterized

from onnxscript import version_converter
from onnxscript.rewriter import testing


class ConvertToOpset12Test(unittest.TestCase):
    @parameterized.parameterized.expand(
        [
            (
                "softmax",
                """
                a = Softmax<axis = 1>(x)
                b = LogSoftmax<axis = 0>(a)
                y = Softmax(b)
                """,
            ),
            ("reduce", "a = ReduceMean<keepdims = 0>(x, one)  y = ReduceSum(a, last)"),
            (
                "reduce_nothing",
                """
                k = Constant<value = int64[0] {}>()
                y = ReduceSum<noop_with_empty_axes = 1>(x, k)
                """,
            ),
            ("squeeze", "a = Unsqueeze(x, one)  y = Squeeze(a, one)"),
            ("split_unevenly", "a, y = Split<axis = -1, num_outputs = 2>(x)"),
            ("split_dynamic_axis", "a, y = Split<num_outputs = 2>(x)"),
            (
                "resize",
                """
                s = Constant<value_floats = [1.0, 1.0, 2.0]>()
                y = Resize<antialias = 0, mode = "nearest">(x, , s)
                """,
            ),
            (
                "subgraph",
                """
                c = Constant<value = bool {1}>()
                y = If(c) <then_branch = t () => (float[] a) { a = ReduceMean(x, one) },
                else_branch = e () => (float[] b) { b = ReduceMax(x, one) }>
                """,
            ),
            (
                "trilu",
                """
                k = Constant<value_int = -1>()
                a = Trilu(x, k)
                y = Trilu<upper = 0>(a)
                """,
            ),
        ]
    )
    def test_result_is_unchanged(self, _, body):
        model = ir.from_onnx_text(f"""
            <ir_version: 8, opset_import: ["" : 18]>
            agraph (float[N, 3, 5] x) => (float[] y)
            <int64[1] one = {{1}}, int64[1] last = {{-1}}>
            {{
                {body}
            }}
        """)
        original = ir.to_proto(model)
        version_converter.convert_version(model, 12, fallback=True)
        self.assertEqual(model.opset_imports[""], 12)
        onnx.shape_inference.infer_shapes(
            ir.to_proto(model), check_type=True, strict_mode=True
        )
        for batch in (2, 5):
            x = 3 * np.random.default_rng(0).standard_normal((batch, 3, 5), dtype=np.float32)
            testing.assert_numerically_equal(original, model, (x,), rtol=1e-4, atol=1e-5)


if __name__ == "__main__":
    unittest.main()
