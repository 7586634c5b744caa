# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

from onnxscript import ir
from onnxscript.rewriter.rules.common import _fuse_batchnorm


class MixedTypesTest(unittest.TestCase):
    def test_parameters_of_another_type_are_not_fused(self):
        model = ir.from_onnx_text("""
            <ir_version: 10, opset_import: ["" : 18]>
            agraph (float16[2, 1, 3] x) => (float16[2, 1, 3] y)
            <float16[1, 1, 1] w = {1}, float[1] g = {2}, float[1] b = {3}>
            {
                t = Conv(x, w)
                y = BatchNormalization(t, g, b, b, g)
            }
        """)
        self.assertEqual(_fuse_batchnorm.rules.apply_to_model(model), 0)


if __name__ == "__main__":
    unittest.main()
