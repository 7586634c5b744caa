# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import numpy as np

from onnxscript import ir
from onnxscript.rewriter import testing
from onnxscript.rewriter.rules.common import _materialize_reshape_shape


class EmptyReshapeTest(unittest.TestCase):
    def test_a_dynamic_size_next_to_a_zero_is_not_inferred(self):
        model = ir.from_onnx_text("""
            <ir_version: 10, opset_import: ["" : 18]>
            agraph (float[N, 0, 2, 3] x) => (float[N, 0, 6] y)
            <int64[2] rest = {0, 6}>
            {
                n = Shape<end = 1>(x)
                shape = Concat<axis = 0>(n, rest)
                y = Reshape<allowzero = 1>(x, shape)
            }
        """)
        original = ir.to_proto(model)
        _materialize_reshape_shape.rules.apply_to_model(model)
        testing.assert_numerically_equal(
            original, model, (np.zeros((4, 0, 2, 3), np.float32),)
        )


if __name__ == "__main__":
    unittest.main()
