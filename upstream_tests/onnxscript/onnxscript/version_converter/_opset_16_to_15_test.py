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


class ConvertToOpset15Test(unittest.TestCase):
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
            (
                "where",
                """
                a = LeakyRelu(x)
                b = GreaterOrEqual(a, x)
                y = Where(b, a, x)
                """,
            ),
            (
                "layer_norm",
                """
                a = Gather(x, one)
                k = Constant<value_ints = [0]>()
                s = Squeeze(a, k)
                y = LayerNormalization<axis = 1, epsilon = 0.1>(x, s, s)
                """,
            ),
        ]
    )
    def test_result_is_unchanged(self, _, body):
        model = self._model(body)
        original = ir.to_proto(model)
        version_converter.convert_version(model, 15, fallback=True)
        self.assertEqual(model.opset_imports[""], 15)
        onnx.shape_inference.infer_shapes(
            ir.to_proto(model), check_type=True, strict_mode=True
        )
        for batch in (2, 5):
            x = 3 * np.random.default_rng(0).standard_normal((batch, 3, 5), dtype=np.float32)
            testing.assert_numerically_equal(original, model, (x,), rtol=1e-4, atol=1e-5)

    @parameterized.parameterized.expand([("RoiAlign", "y = RoiAlign(x, x, one)")])
    def test_an_operator_that_cannot_be_expressed_is_named(self, op_type, body):
        model = self._model(body)
        with self.assertRaisesRegex(RuntimeError, f"Cannot convert {op_type} node"):
            version_converter.convert_version(model, 15)
        with self.assertLogs(version_converter.logger, "WARNING"):
            version_converter.convert_version(model, 15, fallback=True)
        self.assertEqual(model.opset_imports[""], 18)


if __name__ == "__main__":
    unittest.main()
