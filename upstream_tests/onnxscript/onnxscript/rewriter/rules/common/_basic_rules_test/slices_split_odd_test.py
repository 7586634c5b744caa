# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

from onnxscript import ir
from onnxscript.rewriter.rules.common import _basic_rules


class SlicesSplitTest(unittest.TestCase):
    def test_unequal_halves_keep_their_sizes(self):
        model = ir.from_onnx_text("""
            <ir_version: 10, opset_import: ["" : 18]>
            agraph (float[5] x) => (float[2] y, float[3] z)
            <int64[1] zero = {0}, int64[1] two = {2}, int64[1] five = {5}>
            {
                z = Slice(x, two, five, zero)
                y = Slice(x, zero, two, zero)
            }
        """)
        self.assertEqual(_basic_rules.slice_split_rule.apply_to_model(model), 0)


if __name__ == "__main__":
    unittest.main()
