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


class ConvertToOpset14Test(unittest.TestCase):
    @parameterized.parameterized.expand(
        [
            (
                "shape",
                """
                a = Shape<end = -2>(x)
                b = Concat<axis = 0>(a, last)
                y = Reshape<allowzero = 1>(x, b)
                """,
            ),
            ("cast_like", "a = Shape<start = 1>(x)  y = CastLike(a, x)"),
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
        version_converter.convert_version(model, 14, fallback=True)
        self.assertEqual(model.opset_imports[""], 14)
        onnx.shape_inference.infer_shapes(
            ir.to_proto(model), check_type=True, strict_mode=True
        )
        for batch in (2, 5):
            x = 3 * np.random.default_rng(0).standard_normal((batch, 3, 5), dtype=np.float32)
            testing.assert_numerically_equal(original, model, (x,), rtol=1e-4, atol=1e-5)


if __name__ == "__main__":
    unittest.main()
