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


class ConvertToOpset13Test(unittest.TestCase):
    @parameterized.parameterized.expand(
        [
            ("activations", "a = Mish(x)  b = HardSwish(a)  y = Celu<alpha = 0.5>(b)"),
            (
                "trilu",
                """
                k = Constant<value_int = -1>()
                a = Trilu(x, k)
                y = Trilu<upper = 0>(a)
                """,
            ),
            (
                "bytes",
                """
                k = Constant<value = uint8 {201}>()
                a = Abs(x)
                b = Cast<to = 2>(a)
                c = Mul(b, k)
                d = Sub(c, k)
                y = CastLike(d, x)
                """,
            ),
            (
                "integer_pow",
                """
                k = Constant<value = int32 {3}>()
                a = Cast<to = 6>(x)
                b = Pow(a, k)
                c = Relu(b)
                y = CastLike(c, x)
                """,
            ),
            (
                "empty",
                """
                s = Constant<value_ints = [3, 0]>()
                k = Constant<value_ints = [0]>()
                a = Slice(x, k, k, k)
                y = Reshape<allowzero = 1>(a, s)
                """,
            ),
            (
                "dynamic_size_that_may_be_zero",
                """
                n = Shape<end = 1>(x)
                k = Constant<value_ints = [15]>()
                s = Concat<axis = 0>(k, n)
                y = Reshape<allowzero = 1>(x, s)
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
        version_converter.convert_version(model, 13, fallback=True)
        self.assertEqual(model.opset_imports[""], 13)
        onnx.shape_inference.infer_shapes(
            ir.to_proto(model), check_type=True, strict_mode=True
        )
        for batch in (0, 2, 5):
            x = 3 * np.random.default_rng(0).standard_normal((batch, 3, 5), dtype=np.float32)
            testing.assert_numerically_equal(original, model, (x,), rtol=1e-4, atol=1e-5)


if __name__ == "__main__":
    unittest.main()
