# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""Narrowing down the rules and nodes to try must not change what is rewritten."""

from __future__ import annotations

import unittest

import onnx_ir as ir

from onnxscript.rewriter import _matcher, pattern


def _model(body: str) -> ir.Model:
    return ir.from_onnx_text(
        f"""<ir_version: 10, opset_import: ["" : 18]>
        graph (float[2] x, float[2] y) => (float[2] out) {{ {body} }}"""
    )


def _op_types(model: ir.Model) -> list[str]:
    return [node.op_type for node in model.graph]


class RuleDispatchTest(unittest.TestCase):
    def test_first_matching_rule_wins_and_new_nodes_are_visited(self):
        rules = [
            pattern.RewriteRule(lambda op, x: op.Cos(x), lambda op, x: op.Tan(x)),
            pattern.RewriteRule(lambda op, x: op.Sin(x), lambda op, x: op.Cos(x)),
            pattern.RewriteRule(lambda op, x: op.Sin(x), lambda op, x: op.Exp(x)),
        ]
        model = _model("a = Sin(x) out = Neg(a)")
        self.assertEqual(pattern.RewriteRuleSet(rules).apply_to_model(model), 2)
        self.assertEqual(_op_types(model), ["Tan", "Neg"])
        self.assertFalse(model.graph.meta)

    def test_custom_matcher_sees_every_node(self):
        seen = []

        class Matcher(_matcher.SimplePatternMatcher):
            def match(self, model, graph_or_function, node, **kwargs):
                seen.append(node.op_type)
                return super().match(model, graph_or_function, node, **kwargs)

        rule = pattern.RewriteRule(
            lambda op, x: op.Cos(x), lambda op, x: op.Tan(x), matcher=Matcher
        )
        rule.apply_to_model(_model("a = Sin(x) out = Neg(a)"))
        self.assertEqual(seen, ["Sin", "Neg"])

    def test_second_output_is_the_first_fitting_node_in_graph_order(self):
        model = _model("a = Sin(x) b = Cos(y) c = Cos(x) d = Cos(x) out = Sum(a, b, c, d)")
        first, _, expected, _, _ = model.graph
        # Make the order of uses differ from the order of nodes.
        expected.replace_input_with(0, None)
        expected.replace_input_with(0, model.graph.inputs[0])
        shared = pattern.Pattern(lambda op, x: (op.Sin(x), op.Cos(x)))
        self.assertIs(shared.match(model, model.graph, first).nodes[1], expected)
        self.assertFalse(shared.match(model, model.graph, expected))

    def test_outputs_that_share_no_input_are_matched(self):
        model = _model("a = Sin(x) b = Cos(y) out = Add(a, b)")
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
        model = _model(
            "a = Sin(y) b = Cos(y) c = Cos(y) d = Exp(x) e = Sin(x) f = Cos(x) "
            "out = Sum(a, b, c, d, e, f)"
        )
        pattern.RewriteRuleSet(rules).apply_to_model(model)
        self.assertEqual(_op_types(model), ["Tan", "Neg", "Cos", "Tan", "Neg", "Cos", "Sum"])


if __name__ == "__main__":
    unittest.main()
