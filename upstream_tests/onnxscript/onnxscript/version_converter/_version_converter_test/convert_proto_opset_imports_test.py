# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

from onnxscript import ir, version_converter


class ModelProtoTest(unittest.TestCase):
    def test_a_proto_gets_the_new_opset_imports(self):
        model = ir.from_onnx_text("""
            <ir_version: 10, opset_import: ["" : 18]>
            agraph (float[2] x) => (float[2] y)
            {
                y = Relu(x)
            }
        """)
        proto = ir.to_proto(model)
        version_converter.convert_version(proto, 20)
        self.assertEqual([opset.version for opset in proto.opset_import], [20])


if __name__ == "__main__":
    unittest.main()
