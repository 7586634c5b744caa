# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""The optimizer writes a Split that is valid in the opset of the model."""

import unittest

import numpy as np
import onnx
import onnxruntime
import parameterized

from onnxscript import optimizer


class SplitBeforeOpset18Test(unittest.TestCase):
    @parameterized.parameterized.expand([(13,), (17,), (18,)])
    def test_even_split_stays_valid(self, opset):
        model = onnx.parser.parse_model(f"""
            <ir_version: 8, opset_import: ["" : {opset}]>
            graph (float[6] x) => (float[2] y) <int64 size = {{2}}, int64 index = {{1}}>
            {{
                parts = SplitToSequence(x, size)
                y = SequenceAt(parts, index)
            }}
        """)
        model = optimizer.optimize(model)
        self.assertIn("Split", [node.op_type for node in model.graph.node])
        session = onnxruntime.InferenceSession(model.SerializeToString())
        x = np.arange(6, dtype=np.float32)
        np.testing.assert_array_equal(session.run(None, {"x": x})[0], x[2:4])


if __name__ == "__main__":
    unittest.main()
