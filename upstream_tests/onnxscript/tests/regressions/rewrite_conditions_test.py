# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""The default rewrites leave alone the graphs whose result they would change."""

from __future__ import annotations

import unittest

import numpy as np
import onnx
import onnx.reference
import parameterized

from onnxscript import optimizer

MATMUL = "p = Reshape(x, a) q = Reshape(w, b) r = MatMul(p, q) y = Reshape(r, c)"
GRAPHS = {
    "scatter_with_reduction": """
        (float[2] x, float[2] w) => (float[2] y) <int64[2, 1] rows = {0, 1}>
        { y = ScatterND<reduction = "add">(x, rows, w) }""",
    "matmul_of_regrouped_elements": f"""
        (float[4, 4] x, float[4, 4] w) => (float[4, 4] y)
        <int64[3] a = {{4, 2, 2}}, int64[3] b = {{-1, 2, 2}}, int64[2] c = {{4, 4}}>
        {{ {MATMUL} }}""",
    "matmul_of_regrouped_batches": f"""
        (float[1, 2, 3, 4] x, float[2, 2, 4, 5] w) => (float[2, 2, 3, 5] y)
        <int64[4] a = {{2, 1, 3, 4}}, int64[5] b = {{1, 2, 2, 4, 5}},
         int64[4] c = {{2, 2, 3, 5}}>
        {{ {MATMUL} }}""",
    "slices_of_odd_size": """
        (float[5] x) => (float[?] y, float[?] z)
        <int64[1] zero = {0}, int64[1] two = {2}, int64[1] five = {5}>
        { z = Slice(x, two, five, zero) y = Slice(x, zero, two, zero) }""",
    "dilated_auto_pad": """
        (float[1, 1, 8] x, float[1, 1, 3] w) => (float[1, 1, 8] y)
        { y = Conv<auto_pad = "SAME_UPPER", dilations = [2]>(x, w) }""",
    "pad_before_a_zero_point": """
        (float[1, 1, 4] x) => (int32[1, 1, 5] y)
        <int64[6] p = {0, 0, 1, 0, 0, 1}, uint8[1, 1, 2] w = {1, 2}, uint8 zero = {5}>
        { q = Cast<to = 2>(x) t = Pad(q, p) y = ConvInteger(t, w, zero) }""",
    "abs_of_a_size_minus_a_number": """
        (float[N] x) => (int64[1] y) <int64[1] minus = {-9}>
        { n = Shape(x) d = Add(n, minus) y = Abs(d) }""",
    "row_of_a_matrix_of_sizes": """
        (float[N, 2, 4, 5] x) => (int64[1, 2] y) <int64[2] s = {2, 2}, int64[1] i = {1}>
        { n = Shape(x) m = Reshape(n, s) y = Gather<axis = 0>(m, i) }""",
}
BATCH_NORM = """
    ({0}[2, 1, 3] x) => ({0}[2, 1, 3] y)
    <{0}[1, 1, 1] w = {{1}}, float[1] g = {{2}}, float[1] b = {{3}}>
    {{ t = Conv(x, w) {1}(t, g, b, b, g) }}"""
KEPT = {
    "Flatten": "(float[2, 3, 0] x) => (float[2, 0] y) { y = Flatten(x) }",
    "Bernoulli": "() => (float[2] y) <float[2] p = {0.5, 0.5}> { y = Bernoulli(p) }",
    "Dropout": """
        () => (float[2] y) <float[2] x = {1, 2}, float p = {0.5}, bool on = {1}>
        { y = Dropout(x, p, on) }""",
}


def parse(graph: str) -> onnx.ModelProto:
    return onnx.parser.parse_model(f'<ir_version: 10, opset_import: ["" : 18]> g {graph}')


def optimized_op_types(graph: str) -> list[str]:
    return [node.op_type for node in optimizer.optimize(parse(graph)).graph.node]


class RewriteConditionsTest(unittest.TestCase):
    @parameterized.parameterized.expand(GRAPHS.items())
    def test_result_is_kept(self, _, graph):
        model, random = parse(graph), np.random.default_rng(0)
        feeds = {
            value.name: random.random(
                [dim.dim_value or 3 for dim in value.type.tensor_type.shape.dim], np.float32
            )
            for value in model.graph.input
        }
        expected = onnx.reference.ReferenceEvaluator(model).run(None, feeds)
        actual = onnx.reference.ReferenceEvaluator(optimizer.optimize(model)).run(None, feeds)
        for got, wanted in zip(actual, expected):
            self.assertEqual(got.shape, wanted.shape)
            np.testing.assert_allclose(got, wanted, rtol=1e-5)

    @parameterized.parameterized.expand(KEPT.items())
    def test_node_is_kept(self, op_type, graph):
        self.assertEqual(optimized_op_types(graph), [op_type])

    @parameterized.parameterized.expand(
        [
            ("float16", "y = BatchNormalization"),
            ("float", "y, mean, var = BatchNormalization<training_mode = 1>"),
        ]
    )
    def test_batch_norm_is_kept(self, dtype, call):
        nodes = optimized_op_types(BATCH_NORM.format(dtype, call))
        self.assertEqual(nodes, ["Conv", "BatchNormalization"])

    def test_reshapes_that_only_merge_batches_are_still_dropped(self):
        graph = f"""
            (float[2, 3, 4, 5] x, float[2, 3, 5, 6] w) => (float[2, 3, 4, 6] y)
            <int64[3] a = {{6, 4, 5}}, int64[3] b = {{-1, 5, 6}}, int64[4] c = {{2, 3, 4, 6}}>
            {{ {MATMUL} }}"""
        self.assertEqual(optimized_op_types(graph), ["MatMul"])


if __name__ == "__main__":
    unittest.main()
