# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import onnx_ir as ir
from onnx_ir.passes.common import shape_inference

from onnxscript.rewriter.rules.common import _fuse_relus_clips


class IntegerBoundTest(unittest.TestCase):
    def test_a_large_integer_bound_is_exact(self):
        bound = 2**60 + 1
        model = ir.from_onnx_text(f"""
            <ir_version: 10, opset_import: ["" : 18]>
            agraph (int64[1] x) => (int64[1] y)
            <int64 low = {{{bound}}}>
            {{
                t = Relu(x)
                y = Clip(t, low)
            }}
        """)
        shape_inference.ShapeInferencePass()(model)
        _fuse_relus_clips.rules.apply_to_model(model)
        (clip,) = model.graph
        self.assertEqual(clip.inputs[1].const_value.numpy().item(), bound)


if __name__ == "__main__":
    unittest.main()
