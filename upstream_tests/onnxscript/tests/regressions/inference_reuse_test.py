# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""Nodes share an inferred type only if inference cannot tell them apart."""

from __future__ import annotations

import unittest

import onnx_ir as ir
import parameterized

from onnxscript import optimizer


def _inferred(body: str) -> dict[str, ir.Value]:
    model = ir.from_onnx_text(
        f"""<ir_version: 10, opset_import: ["" : 18]>
        graph (float[2,3] x, float[2,3] y, float[N,3] n, float[M,3] m, int64[2,3] i)
        => (float[2,3] out) {{ {body} out = Neg(x) }}"""
    )
    optimizer.fold_constants(model, onnx_shape_inference=True)
    return {value.name: value for node in model.graph for value in node.outputs}


class InferenceReuseTest(unittest.TestCase):
    @parameterized.parameterized.expand(
        [
            ("nothing", "a = Abs(x) b = Abs(y)", [2, 3], [2, 3]),
            ("symbol", "a = Abs(n) b = Abs(m)", ["N", 3], ["M", 3]),
            (
                "attribute",
                "a = Concat<axis=0>(x, y) b = Concat<axis=1>(x, y)",
                [4, 3],
                [2, 6],
            ),
            (
                "constant",
                """c = Constant<value_ints=[0]>() d = Constant<value_ints=[1]>()
                a = Unsqueeze(x, c) b = Unsqueeze(x, d)""",
                [1, 2, 3],
                [2, 1, 3],
            ),
        ]
    )
    def test_shapes_of_nodes_that_differ_in(self, _, body, first, second):
        values = _inferred(body)
        self.assertEqual(values["a"].shape, ir.Shape(first))
        self.assertEqual(values["b"].shape, ir.Shape(second))
        self.assertIsNot(values["a"].shape, values["b"].shape)
        self.assertIsNot(values["a"].type, values["b"].type)

    def test_dtypes_are_told_apart(self):
        values = _inferred("a = Abs(x) b = Abs(i)")
        self.assertEqual(values["a"].dtype, ir.DataType.FLOAT)
        self.assertEqual(values["b"].dtype, ir.DataType.INT64)


if __name__ == "__main__":
    unittest.main()
