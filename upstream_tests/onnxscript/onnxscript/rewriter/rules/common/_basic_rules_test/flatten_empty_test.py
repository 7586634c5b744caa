# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import numpy as np

from onnxscript import ir
from onnxscript.rewriter import testing
from onnxscript.rewriter.rules.common import _basic_rules


class FlattenEmptyTest(unittest.TestCase):
    def test_an_empty_tensor_keeps_its_shape(self):
        model = ir.from_onnx_text("""
            <ir_version: 10, opset_import: ["" : 18]>
            agraph (float[2, 3, 0] x) => (float[2, 0] y)
            {
                y = Flatten(x)
            }
        """)
        original = ir.to_proto(model)
        _basic_rules.flatten_to_reshape_rule.apply_to_model(model)
        testing.assert_numerically_equal(original, model, (np.zeros((2, 3, 0), np.float32),))


if __name__ == "__main__":
    unittest.main()
