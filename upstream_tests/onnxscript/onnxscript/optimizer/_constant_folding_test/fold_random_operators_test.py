# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import parameterized

import onnxscript.optimizer as optimizer
from onnxscript import ir


class RandomOperatorsTest(unittest.TestCase):
    @parameterized.parameterized.expand(
        [("Bernoulli", "x"), ("Dropout", "x, ratio, training")]
    )
    def test_a_draw_from_constants_is_not_folded(self, op_type, inputs):
        model = ir.from_onnx_text(f"""
            <ir_version: 10, opset_import: ["" : 18]>
            agraph () => (float[2] y)
            <float[2] x = {{0.5, 0.5}}, float ratio = {{0.5}}, bool training = {{1}}>
            {{
                y = {op_type}({inputs})
            }}
        """)
        optimizer.optimize(model)
        self.assertEqual([node.op_type for node in model.graph], [op_type])


if __name__ == "__main__":
    unittest.main()
