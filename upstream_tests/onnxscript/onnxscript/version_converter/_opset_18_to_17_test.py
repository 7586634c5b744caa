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
    @parameterized.parameterized.expand(
        [
            ("reduce_computed_axes", "a = Reshape(one, last)  y = ReduceMin(x, a)"),
            ("split_unevenly", "a, y = Split<axis = -1, num_outputs = 2>(x)"),
            ("split_dynamic_axis", "a, y = Split<num_outputs = 2>(x)"),
            ("mish", "y = Mish(x)"),
            ("bitwise_not", "a = Cast<to = 7>(x)  b = BitwiseNot(a)  y = CastLike(b, x)"),
            (
                "bitwise",
                """
                a = Cast<to = 7>(x)
                b = Mul(a, a)
                c = BitwiseXor(a, b)
                d = BitwiseOr(c, one)
                e = BitwiseAnd(d, a)
                y = CastLike(e, x)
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
        version_converter.convert_version(model, 17, fallback=True)
        self.assertEqual(model.opset_imports[""], 17)
        onnx.shape_inference.infer_shapes(
            ir.to_proto(model), check_type=True, strict_mode=True
        )
        for batch in (2, 5):
            x = 3 * np.random.default_rng(0).standard_normal((batch, 3, 5), dtype=np.float32)
            testing.assert_numerically_equal(original, model, (x,), rtol=1e-4, atol=1e-5)


if __name__ == "__main__":
    unittest.main()
