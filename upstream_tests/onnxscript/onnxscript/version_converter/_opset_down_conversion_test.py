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


class ConvertToOpset17Test(unittest.TestCase):
    def _model(self, body: str) -> ir.Model:
        return ir.from_onnx_text(f"""
            <ir_version: 8, opset_import: ["" : 18]>
            agraph (float[N, 3, 5] x) => (float[] y)
            <int64[1] one = {{1}}, int64[1] last = {{-1}}>
            {{
                {body}
            }}
        """)

    @parameterized.parameterized.expand(
        [
            ("reduce", "a = ReduceMean<keepdims = 0>(x, one)  y = ReduceSum(a, last)"),
            ("reduce_all", "y = ReduceMax(x)"),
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
        ]
    )
    def test_result_is_unchanged(self, _, body):
        model = self._model(body)
        original = ir.to_proto(model)
        version_converter.convert_version(model, 17, fallback=True)
        self.assertEqual(model.opset_imports[""], 17)
        onnx.shape_inference.infer_shapes(
            ir.to_proto(model), check_type=True, strict_mode=True
        )
        for batch in (2, 5):
            x = 3 * np.random.default_rng(0).standard_normal((batch, 3, 5), dtype=np.float32)
            testing.assert_numerically_equal(original, model, (x,), rtol=1e-4, atol=1e-5)

    @parameterized.parameterized.expand(
        [
            ("ReduceMean", "a = Shape<end = 1>(x)  y = ReduceMean(x, a)"),
            ("Resize", "s = Shape(x)  y = Resize<antialias = 1>(x, , , s)"),
            ("ScatterND", 'y = ScatterND<reduction = "max">(x, one, x)'),
            ("Pad", "p = Concat<axis = 0>(one, one)  y = Pad(x, p, , one)"),
        ]
    )
    def test_an_operator_that_cannot_be_expressed_is_named(self, op_type, body):
        model = self._model(body)
        with self.assertRaisesRegex(RuntimeError, f"Cannot convert {op_type} node"):
            version_converter.convert_version(model, 17)
        with self.assertLogs(version_converter.logger, "WARNING"):
            version_converter.convert_version(model, 17, fallback=True)
        self.assertEqual(model.opset_imports[""], 18)

    def test_a_reduction_over_no_axes_maps_each_element(self):
        model = self._model("y = ReduceL1<noop_with_empty_axes = 1>(x)")
        version_converter.convert_version(model, 17)
        x = np.random.default_rng(0).standard_normal((2, 3, 5), dtype=np.float32)
        testing.assert_numerically_equal(self._model("y = Abs(x)"), model, (x,))


if __name__ == "__main__":
    unittest.main()
