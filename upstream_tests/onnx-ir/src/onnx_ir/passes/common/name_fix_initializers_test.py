# Copyright (c) ONNX Project Contributors
# SPDX-License-Identifier: Apache-2.0
"""NameFixPass renames an initializer past the names of the others."""

from __future__ import annotations

import unittest

import onnx_ir as ir
from onnx_ir.passes.common import naming


class NameFixInitializersTest(unittest.TestCase):
    def test_the_first_suffix_is_taken(self):
        x = ir.val("weight")
        weights = [
            ir.val(name, const_value=ir.tensor([1.0])) for name in ("weight", "weight_1")
        ]
        node = ir.node("Sum", [x, *weights])
        graph = ir.Graph([x], node.outputs, nodes=[node], initializers=weights)
        naming.NameFixPass()(ir.Model(graph, ir_version=10))
        self.assertEqual(
            [value.name for value in node.inputs], ["weight", "weight_2", "weight_1"]
        )


if __name__ == "__main__":
    unittest.main()
