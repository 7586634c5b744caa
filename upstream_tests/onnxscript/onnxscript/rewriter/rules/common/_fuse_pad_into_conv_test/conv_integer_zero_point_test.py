# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import numpy as np
import onnx_ir as ir
from onnx_ir.passes.common import shape_inference

from onnxscript.rewriter import testing
from onnxscript.rewriter.rules.common import _fuse_pad_into_conv


class ZeroPointTest(unittest.TestCase):
    def test_padding_stays_zero_with_a_zero_point(self):
        model = ir.from_onnx_text("""
            <ir_version: 10, opset_import: ["" : 18]>
            agraph (uint8[1, 1, 4] x) => (int32[1, 1, 5] y)
            <int64[6] pads = {0, 0, 1, 0, 0, 1},
             uint8[1, 1, 2] w = {1, 2},
             uint8 zero = {5}>
            {
                t = Pad(x, pads)
                y = ConvInteger(t, w, zero)
            }
        """)
        shape_inference.ShapeInferencePass()(model)
        original = ir.to_proto(model)
        _fuse_pad_into_conv.rules.apply_to_model(model)
        testing.assert_numerically_equal(
            original,
            model,
            (np.arange(4, dtype=np.uint8).reshape(1, 1, 4),),
            use_reference=True,
        )


if __name__ == "__main__":
    unittest.main()
