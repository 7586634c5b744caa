# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import numpy as np
import onnx_ir as ir

from onnxscript.rewriter import testing
from onnxscript.rewriter.rules.common._min_max_to_clip import max_min_rule


class BoundRankTest(unittest.TestCase):
    def test_a_bound_of_higher_rank_still_broadcasts(self):
        model = ir.from_onnx_text("""
            <ir_version: 10, opset_import: ["" : 18]>
            agraph (float[3] x) => (float[1, 3] y)
            <float[1, 1] low = {0}, float high = {1}>
            {
                t = Max(x, low)
                y = Min(t, high)
            }
        """)
        original = ir.to_proto(model)
        max_min_rule.apply_to_model(model)
        testing.assert_numerically_equal(
            original, model, (np.arange(3, dtype=np.float32),), use_reference=True
        )


if __name__ == "__main__":
    unittest.main()
