# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import numpy as np
import onnx_ir as ir
import onnxruntime
import parameterized

from onnxscript import optimizer
from onnxscript.rewriter import onnx_fusions

MODEL = """
<ir_version: 10, opset_import: ["" : 23]>
rotary (float[{x}] x, float[{freqs}] freqs) => (float[?, ?, ?, ?] y)
<int64[1] zero = {{0}}, int64[1] one = {{1}}, int64[1] axis = {{3}},
 int64[1] half = {{4}}, int64[1] end = {{8}}>
{{
    angles = Concat<axis = -1>(freqs, freqs)
    cos = Cos(angles)
    sin = Sin(angles)
    cos_4d = Unsqueeze(cos, one)
    sin_4d = Unsqueeze(sin, one)
    first = Slice(x, zero, half, axis, one)
    second = Slice(x, half, end, axis, one)
    negated = Neg(second)
    rotated = Concat<axis = -1>(negated, first)
    direct = Mul(x, cos_4d)
    crossed = Mul(rotated, sin_4d)
    y = Add(direct, crossed)
}}
"""


def run(model, feeds):
    session = onnxruntime.InferenceSession(ir.to_proto(model).SerializeToString())
    return session.run(None, feeds)[0]


class RotaryFusionBatchTest(unittest.TestCase):
    @parameterized.parameterized.expand(
        [
            ("shared_by_batch", "B,2,S,8", "1,S,4", True),
            ("shared_by_static_batch", "3,2,5,8", "1,5,4", True),
            ("shared_by_positions", "B,2,S,8", "B,1,4", True),
            ("full", "B,2,S,8", "B,S,4", True),
            ("input_is_broadcast", "1,2,S,8", "B,S,4", False),
            ("one_angle_per_head", "B,2,S,8", "2,4", False),
        ]
    )
    def test_result_is_unchanged(self, _, x, freqs, fused):
        model = ir.from_onnx_text(MODEL.format(x=x, freqs=freqs))
        rng = np.random.default_rng(0)
        feeds = {}
        for value in model.graph.inputs:
            sizes = [{"B": 3, "S": 5}.get(str(dim), dim) for dim in value.shape]
            feeds[value.name] = rng.standard_normal(sizes, dtype=np.float32)
        expected = run(model, feeds)

        optimizer.optimize_ir(model)
        onnx_fusions.fuse(model)

        self.assertEqual("RotaryEmbedding" in [node.op_type for node in model.graph], fused)
        np.testing.assert_allclose(run(model, feeds), expected, atol=1e-5)


if __name__ == "__main__":
    unittest.main()
