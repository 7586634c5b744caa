# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import numpy as np
import onnx_ir as ir
import parameterized
from onnx_ir.passes.common import shape_inference

from onnxscript.rewriter import testing
from onnxscript.rewriter.rules.common import _fuse_relus_clips


class ComposedBoundsTest(unittest.TestCase):
    @parameterized.parameterized.expand([("float", np.float32), ("int32", np.int32)])
    def test_every_pair_of_ranges_gives_the_same_result(self, name, dtype):
        clips = ["Relu({})"] + [
            f"Clip({{}}, {low}, {high})"
            for low in ('""', "a", "c", "d")
            for high in ('""', "b", "c")
        ]
        for first, second in [(first, second) for first in clips for second in clips]:
            model = ir.from_onnx_text(f"""
                <ir_version: 10, opset_import: ["" : 18]>
                agraph ({name}[9] x) => ({name}[9] y)
                <{name} a = {{-3}}, {name} b = {{-1}}, {name} c = {{1}}, {name} d = {{2}}>
                {{
                    t = {first.format("x")}
                    y = {second.format("t")}
                }}
            """)
            shape_inference.ShapeInferencePass()(model)
            original = ir.to_proto(model)
            _fuse_relus_clips.rules.apply_to_model(model)
            testing.assert_numerically_equal(
                original, model, (np.arange(-4, 5, dtype=dtype),), use_reference=True
            )
            self.assertEqual(len(model.graph), 1)


if __name__ == "__main__":
    unittest.main()
