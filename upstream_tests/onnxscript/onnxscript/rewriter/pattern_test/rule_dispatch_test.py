# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import onnxscript.rewriter
from onnxscript import ir
from onnxscript.rewriter import pattern


class RuleDispatchTest(unittest.TestCase):
    def _model(self, body: str) -> ir.Model:
        return ir.from_onnx_text(
            f"""<ir_version: 10, opset_import: ["" : 18]>
            graph (float[2] x, float[2] y) => (float[2] out) {{ {body} }}"""
        )

    def test_first_matching_rule_wins_and_new_nodes_are_visited(self):
        rules = [
            pattern.RewriteRule(lambda op, x: op.Cos(x), lambda op, x: op.Tan(x)),
            pattern.RewriteRule(lambda op, x: op.Sin(x), lambda op, x: op.Cos(x)),
            pattern.RewriteRule(lambda op, x: op.Sin(x), lambda op, x: op.Exp(x)),
        ]
        model = self._model("a = Sin(x) out = Neg(a)")
        self.assertEqual(pattern.RewriteRuleSet(rules).apply_to_model(model), 2)
        self.assertEqual([node.op_type for node in model.graph], ["Tan", "Neg"])

    def test_custom_matcher_sees_every_node(self):
        seen = []

        class Matcher(onnxscript.rewriter._matcher.SimplePatternMatcher):
            def match(self, model, graph_or_function, node, **kwargs):
                seen.append(node.op_type)
                return super().match(model, graph_or_function, node, **kwargs)

        rule = pattern.RewriteRule(
            lambda op, x: op.Cos(x), lambda op, x: op.Tan(x), matcher=Matcher
        )
        rule.apply_to_model(self._model("a = Sin(x) out = Neg(a)"))
        self.assertEqual(seen, ["Sin", "Neg"])


if __name__ == "__main__":
    unittest.main()
