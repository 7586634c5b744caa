# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import onnx.defs

from onnxscript import ir, version_converter


class AboveSupportedTest(unittest.TestCase):
    @unittest.skipIf(onnx.defs.onnx_opset_version() < 26, "The C API does not know opset 26")
    def test_opset_26_is_reached_through_the_supported_ones(self):
        model = ir.from_onnx_text("""
            <ir_version: 10, opset_import: ["" : 18]>
            agraph (float[2] x) => (float[2] y)
            {
                y = Gelu(x)
            }
        """)
        model.graph[0].version = 20
        version_converter.convert_version(model, 26, fallback=True)
        self.assertEqual(model.opset_imports[""], 26)


if __name__ == "__main__":
    unittest.main()
