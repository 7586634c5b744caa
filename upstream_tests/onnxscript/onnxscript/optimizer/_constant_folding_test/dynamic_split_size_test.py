# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import onnxscript.optimizer as optimizer
from onnxscript import ir


class DynamicSplitSizeTest(unittest.TestCase):
    def test_a_split_whose_size_is_not_constant_is_kept(self):
        model = ir.from_onnx_text("""
            <ir_version: 10, opset_import: ["" : 18]>
            agraph (float[N, 3] x, int64 size) => (float[M, 3] y)
            <int64 index = {1}>
            {
                parts = SplitToSequence(x, size)
                y = SequenceAt(parts, index)
            }
        """)
        optimizer.optimize(model)
        self.assertEqual(
            [node.op_type for node in model.graph], ["SplitToSequence", "SequenceAt"]
        )


if __name__ == "__main__":
    unittest.main()
