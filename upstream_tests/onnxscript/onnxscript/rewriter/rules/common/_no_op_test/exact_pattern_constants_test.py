# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import parameterized

from onnxscript import ir
from onnxscript.rewriter.rules.common import _no_op


class NearlyNoOpTest(unittest.TestCase):
    @parameterized.parameterized.expand(
        [
            ("Add", 1e-8, 0),
            ("Sub", -1e-9, 0),
            ("Mul", 1.000005, 0),
            ("Div", 0.999995, 0),
            ("Add", 0.0, 1),
            ("Mul", 1.0, 1),
        ]
    )
    def test_only_an_exact_zero_or_one_is_removed(self, op_type, constant, count):
        model = ir.from_onnx_text(f"""
            <ir_version: 10, opset_import: ["" : 18]>
            agraph (float[2] x) => (float[2] y)
            <float c = {{{constant}}}>
            {{
                t = {op_type}(x, c)
                y = Log(t)
            }}
        """)
        self.assertEqual(_no_op.rules.apply_to_model(model), count)


if __name__ == "__main__":
    unittest.main()
