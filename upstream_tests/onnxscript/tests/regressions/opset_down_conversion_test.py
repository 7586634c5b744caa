# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""A converted model is valid in the target opset, and computes what it did before."""

import unittest

import numpy as np
import onnx
import onnx_ir as ir
import onnxruntime
import parameterized

from onnxscript import version_converter

# Each body computes y from x, a float tensor of shape [N, 3, 5]
BODIES = {
    "reduce": "a = ReduceMean<keepdims = 0>(x, one)  y = ReduceSum(a, last)",
    "reduce_all": "y = ReduceMax(x)",
    "reduce_nothing": "y = ReduceL1<noop_with_empty_axes = 1>(x)",
    "reduce_computed_axes": "a = Reshape(one, last)  y = ReduceMin(x, a)",
    "split_unevenly": "a, y = Split<axis = -1, num_outputs = 2>(x)",
    "split_dynamic_axis": "a, y = Split<num_outputs = 2>(x)",
    "softmax": "a = Softmax<axis = 1>(x)  b = LogSoftmax<axis = 0>(a)  y = Softmax(b)",
    "layer_norm": "s = Cos(x)  y = LayerNormalization<axis = 1, epsilon = 0.1>(x, s, x)",
    "activations": "a = Mish(x)  b = HardSwish(a)  y = Celu<alpha = 0.5>(b)",
    "trilu": "k = Constant<value_int = -1>()  a = Trilu(x, k)  y = Trilu<upper = 0>(a)",
    "squeeze": "a = Unsqueeze(x, one)  y = Squeeze(a, one)",
    "shape": """
        a = Shape<end = -2>(x)  b = Concat<axis = 0>(a, last)
        y = Reshape<allowzero = 1>(x, b)""",
    "integers": """
        a = Cast<to = 7>(x)  b = BitwiseNot(a)  c = Max(b, last)  d = Clip(c, , one)
        y = CastLike(d, x)""",
    "bitwise": """
        a = Cast<to = 7>(x)  b = Mul(a, a)  c = BitwiseXor(a, b)  d = BitwiseOr(c, one)
        e = BitwiseAnd(d, a)  y = CastLike(e, x)""",
    "compare": "a = Round(x)  b = Floor(x)  c = LessOrEqual(a, b)  y = Where(c, x, b)",
    "pow": "y = Pow(x, one)",
    "integer_pow": """
        k = Constant<value = int32 {3}>()  a = Cast<to = 6>(x)  b = Pow(a, k)  c = Relu(b)
        y = CastLike(c, x)""",
    "bytes": """
        k = Constant<value = uint8 {201}>()  a = Abs(x)  b = Cast<to = 2>(a)  c = Mul(b, k)
        d = Sub(c, k)  y = CastLike(d, x)""",
    "dropout": "r = Constant<value_float = 0.5>()  y = Dropout(x, r)",
    "resize": """
        s = Constant<value_floats = [1.0, 1.0, 2.0]>()
        y = Resize<antialias = 0, mode = "nearest">(x, , s)""",
    "subgraph": """
        c = Constant<value = bool {1}>()
        y = If(c) <then_branch = t () => (float[] a) { a = ReduceMean(x, one) },
                   else_branch = e () => (float[] b) { b = ReduceMax(x, one) }>""",
}


def make_model(body):
    return onnx.parser.parse_model(f"""
        <ir_version: 8, opset_import: ["" : 18]>
        graph (float[N, 3, 5] x) => (float[] y) <int64[1] one = {{1}}, int64[1] last = {{-1}}>
        {{ {body} }}
    """)


def run(model, x):
    return onnxruntime.InferenceSession(model.SerializeToString()).run(None, {"x": x})[0]


class DownConversionTest(unittest.TestCase):
    @parameterized.parameterized.expand(BODIES.items())
    def test_result_is_unchanged(self, _, body):
        rng = np.random.default_rng(0)
        for target in (17, 14, 13, 12, 11):
            model = make_model(body)
            version_converter.convert_version(model, target, fallback=True)
            self.assertEqual([opset.version for opset in model.opset_import], [target])
            onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True)
            for batch in (2, 5):
                x = 3 * rng.standard_normal((batch, 3, 5), dtype=np.float32)
                np.testing.assert_allclose(
                    run(model, x), run(make_model(body), x), rtol=1e-4, atol=1e-5
                )

    @parameterized.parameterized.expand(
        [
            ("DFT", 16, "y = DFT(x)"),
            ("ReduceMean", 17, "a = Shape<end = 1>(x)  y = ReduceMean(x, a)"),
            ("Resize", 17, "s = Shape(x)  y = Resize<antialias = 1>(x, , , s)"),
            ("ScatterND", 17, 'y = ScatterND<reduction = "max">(x, one, x)'),
            ("Pow", 11, "a = Cast<to = 7>(x)  b = Pow(a, a)  y = CastLike(b, x)"),
        ]
    )
    def test_refusal_names_the_operator_and_keeps_the_model(self, op_type, target, body):
        model = ir.from_proto(make_model(body))
        before = ir.to_proto(model)
        with self.assertRaisesRegex(RuntimeError, f"{op_type} node .* to opset {target}"):
            version_converter.convert_version(model, target, fallback=True)
        self.assertEqual(ir.to_proto(model), before)

    def test_newest_opset_is_reached_through_the_supported_ones(self):
        model = ir.from_proto(make_model("y = Gelu(x)"))
        model.graph[0].version = 20
        target = min(onnx.defs.onnx_opset_version(), 26)
        version_converter.convert_version(model, target, fallback=True)
        self.assertEqual(model.opset_imports[""], target)


if __name__ == "__main__":
    unittest.main()
