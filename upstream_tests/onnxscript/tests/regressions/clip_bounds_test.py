# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""Fused clips give what the clips gave one after the other."""

from __future__ import annotations

import itertools
import unittest

import numpy as np
import onnx
import parameterized

from onnxscript import rewriter
from onnxscript.rewriter import testing

CLIPS = ["Relu({})"] + [
    f"Clip({{}}, {low}, {high})"
    for low, high in itertools.product(['""', "a", "c", "d"], ['""', "b", "c"])
]


def parse(signature: str, constants: str, body: str) -> onnx.ModelProto:
    header = '<ir_version: 10, opset_import: ["" : 18]>'
    model = onnx.parser.parse_model(f"{header} graph {signature} <{constants}> {{ {body} }}")
    return onnx.shape_inference.infer_shapes(model)


class ClipBoundsTest(unittest.TestCase):
    def assert_same_result(self, model, x):
        rewritten = rewriter.rewrite(model)
        testing.assert_numerically_equal(
            model, rewritten, (x,), rtol=0, atol=0, use_reference=True
        )
        return [node.op_type for node in rewritten.graph.node]

    @parameterized.parameterized.expand([("float", np.float32), ("int32", np.int32)])
    def test_every_pair_of_bounds(self, name, dtype):
        constants = ", ".join(
            f"{name} {bound} = {{{value}}}" for bound, value in zip("abcd", (-3, -1, 1, 2))
        )
        for first, second in itertools.product(CLIPS, repeat=2):
            body = f"t = {first.format('x')} y = {second.format('t')}"
            model = parse(f"({name}[9] x) => ({name}[9] y)", constants, body)
            nodes = self.assert_same_result(model, np.arange(-4, 5, dtype=dtype))
            self.assertEqual(len(nodes), 1, body)

    def test_a_large_integer_bound_is_exact(self):
        bound = 2**60 + 1
        model = parse(
            "(int64[1] x) => (int64[1] y)",
            f"int64 a = {{{bound}}}",
            "t = Relu(x) y = Clip(t, a)",
        )
        (fused,) = rewriter.rewrite(model).graph.initializer
        self.assertEqual(onnx.numpy_helper.to_array(fused).item(), bound)

    def test_a_bound_of_higher_rank_still_broadcasts(self):
        model = parse(
            "(float[3] x) => (float[1, 3] y)",
            "float[1, 1] a = {0}, float b = {1}",
            "t = Max(x, a) y = Min(t, b)",
        )
        nodes = self.assert_same_result(model, np.arange(3, dtype=np.float32))
        self.assertEqual(nodes, ["Max", "Min"])


if __name__ == "__main__":
    unittest.main()
