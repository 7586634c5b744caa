# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import numpy as np
import onnx_ir as ir
from onnx_ir.passes.common import shape_inference

from onnxscript.rewriter import testing
from onnxscript.rewriter.rules.common import _fuse_relus_clips


class InitializerNamesTest(unittest.TestCase):
    def test_two_fusions_on_one_input_keep_their_own_bounds(self):
        model = ir.from_onnx_text("""
            <ir_version: 10, opset_import: ["" : 18]>
            agraph (float[9] x) => (float[9] y, float[9] z)
            <float low = {-3}, float one = {1}, float two = {2}>
            {
                a = Clip(x, low, one)
                y = Relu(a)
                b = Clip(x, low, two)
                z = Relu(b)
            }
        """)
        shape_inference.ShapeInferencePass()(model)
        original = ir.to_proto(model)
        _fuse_relus_clips.rules.apply_to_model(model)
        testing.assert_numerically_equal(
            original, model, (np.arange(-4, 5, dtype=np.float32),)
        )

    def test_an_initializer_in_use_keeps_its_name_and_value(self):
        model = ir.from_onnx_text("""
            <ir_version: 10, opset_import: ["" : 18]>
            agraph (float[9] x) => (float[9] y, float[9] z)
            <float low = {-3}, float one = {1}, float x_max = {7}>
            {
                a = Clip(x, low, one)
                y = Relu(a)
                z = Mul(x, x_max)
            }
        """)
        shape_inference.ShapeInferencePass()(model)
        original = ir.to_proto(model)
        _fuse_relus_clips.rules.apply_to_model(model)
        testing.assert_numerically_equal(
            original, model, (np.arange(-4, 5, dtype=np.float32),)
        )
        self.assertEqual(model.graph.initializers["x_max"].const_value.numpy(), 7)


if __name__ == "__main__":
    unittest.main()
