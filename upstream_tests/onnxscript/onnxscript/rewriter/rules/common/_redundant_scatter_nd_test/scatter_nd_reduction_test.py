# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import onnx_ir as ir

from onnxscript.rewriter.rules.common import _redundant_scatter_nd


class ReductionTest(unittest.TestCase):
    def test_a_scatter_with_a_reduction_is_kept(self):
        model = ir.from_onnx_text("""
            <ir_version: 10, opset_import: ["" : 18]>
            agraph (float[2] x, float[2] updates) => (float[2] y)
            <int64[2, 1] rows = {0, 1}>
            {
                y = ScatterND<reduction = "add">(x, rows, updates)
            }
        """)
        self.assertEqual(_redundant_scatter_nd.rules.apply_to_model(model), 0)


if __name__ == "__main__":
    unittest.main()
