# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import numpy as np
import onnx_ir as ir

from onnxscript.rewriter import testing
from onnxscript.rewriter.rules.common import _fuse_pad_into_conv


class DilatedAutoPadTest(unittest.TestCase):
    def test_same_padding_counts_the_dilation(self):
        model = ir.from_onnx_text("""
            <ir_version: 10, opset_import: ["" : 18]>
            agraph (float[1, 1, 8] x) => (float[1, 1, 8] y)
            <float[1, 1, 3] w = {1, 2, 3}>
            {
                y = Conv<auto_pad = "SAME_UPPER", dilations = [2]>(x, w)
            }
        """)
        original = ir.to_proto(model)
        _fuse_pad_into_conv.rules.apply_to_model(model)
        testing.assert_numerically_equal(
            original,
            model,
            (np.arange(8, dtype=np.float32).reshape(1, 1, 8),),
            use_reference=True,
        )


if __name__ == "__main__":
    unittest.main()
