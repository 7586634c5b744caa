# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

from onnxscript import ir
from onnxscript.rewriter import pattern


class SeveralOutputsTest(unittest.TestCase):
    def _model(self, body: str) -> ir.Model:
        return ir.from_onnx_text(
            f"""<ir_version: 10, opset_import: ["" : 18]>
            graph (float[2] x, float[2] y) => (float[2] out) {{ {body} }}"""
        )

    def test_second_output_is_the_first_fitting_node_in_graph_order(self):
        model = self._model(
            "a = Sin(x) b = Cos(y) c = Cos(x) d = Cos(x) out = Sum(a, b, c, d)"
        )
        first, _, expected, _, _ = model.graph
        # Make the order of uses differ from the order of nodes.
        expected.replace_input_with(0, None)
        expected.replace_input_with(0, model.graph.inputs[0])
        shared = pattern.Pattern(lambda op, x: (op.Sin(x), op.Cos(x)))
        self.assertIs(shared.match(model, model.graph, first).nodes[1], expected)
        self.assertFalse(shared.match(model, model.graph, expected))

    def test_outputs_that_share_no_input_are_matched(self):
        model = self._model("a = Sin(x) b = Cos(y) out = Add(a, b)")
        apart = pattern.Pattern(lambda op, x, y: (op.Sin(x), op.Cos(y)))
        match = apart.match(model, model.graph, model.graph[0])
        self.assertEqual([node.op_type for node in match.nodes], ["Sin", "Cos"])

    def test_nodes_made_by_one_rewrite_take_part_in_the_next(self):
        rules = [
            pattern.RewriteRule(lambda op, x: op.Exp(x), lambda op, x: op.Cos(x)),
            pattern.RewriteRule(
                lambda op, x: (op.Sin(x), op.Cos(x)), lambda op, x: (op.Tan(x), op.Neg(x))
            ),
        ]
        model = self._model(
            "a = Sin(y) b = Cos(y) c = Cos(y) d = Exp(x) e = Sin(x) f = Cos(x) "
            "out = Sum(a, b, c, d, e, f)"
        )
        pattern.RewriteRuleSet(rules).apply_to_model(model)
        self.assertEqual(
            [node.op_type for node in model.graph],
            ["Tan", "Neg", "Cos", "Tan", "Neg", "Cos", "Sum"],
        )
        self.assertFalse(model.graph.meta)


if __name__ == "__main__":
    unittest.main()
