# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import numpy as np
import onnx
import parameterized

import onnxscript.optimizer as optimizer
from onnxscript import ir


class SplitOpsetTest(unittest.TestCase):
    @parameterized.parameterized.expand([(13,), (17,), (18,)])
    def test_an_even_split_is_valid_in_the_opset_of_the_model(self, opset):
        from onnx import reference

        model = ir.from_onnx_text(f"""
            <ir_version: 10, opset_import: ["" : {opset}]>
            agraph (float[6] x) => (float[2] y)
            <int64 size = {{2}}, int64 index = {{1}}>
            {{
                parts = SplitToSequence(x, size)
                y = SequenceAt(parts, index)
            }}
        """)
        optimizer.optimize(model)
        self.assertIn("Split", [node.op_type for node in model.graph])
        onnx.checker.check_model(ir.to_proto(model), full_check=True)
        x = np.arange(6, dtype=np.float32)
        (y,) = reference.ReferenceEvaluator(ir.to_proto(model)).run(None, {"x": x})
        np.testing.assert_array_equal(y, x[2:4])


if __name__ == "__main__":
    unittest.main()
