# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import onnxscript.optimizer as optimizer
from onnxscript import ir


class SizeSumTest(unittest.TestCase):
    def test_abs_of_a_size_minus_a_number_is_kept(self):
        model = ir.from_onnx_text("""
            <ir_version: 10, opset_import: ["" : 18]>
            agraph (float[N] x) => (int64[1] y)
            <int64[1] minus = {-9}>
            {
                n = Shape(x)
                difference = Add(n, minus)
                y = Abs(difference)
            }
        """)
        optimizer.optimize(model)
        self.assertIn("Abs", [node.op_type for node in model.graph])


if __name__ == "__main__":
    unittest.main()
