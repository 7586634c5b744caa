# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import numpy as np

import onnxscript.optimizer as optimizer
from onnxscript import ir


class GatherOfSizesTest(unittest.TestCase):
    def test_a_row_of_a_matrix_of_sizes_is_not_one_size(self):
        from onnx import reference

        model = ir.from_onnx_text("""
            <ir_version: 10, opset_import: ["" : 18]>
            agraph (float[N, 2, 4, 5] x) => (int64[1, 2] y)
            <int64[2] square = {2, 2}, int64[1] row = {1}>
            {
                sizes = Shape(x)
                matrix = Reshape(sizes, square)
                y = Gather<axis = 0>(matrix, row)
            }
        """)
        optimizer.optimize(model)
        feeds = {"x": np.zeros((3, 2, 4, 5), np.float32)}
        (y,) = reference.ReferenceEvaluator(ir.to_proto(model)).run(None, feeds)
        self.assertEqual(y.tolist(), [[4, 5]])


if __name__ == "__main__":
    unittest.main()
