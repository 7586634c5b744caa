# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import onnxscript.optimizer as optimizer
from onnxscript import ir


class InferenceByKindTest(unittest.TestCase):
    def test_nodes_that_differ_in_one_respect_get_their_own_types(self):
        model = ir.from_onnx_text("""
            <ir_version: 10, opset_import: ["" : 18]>
            agraph (float[N, 6] x, float[M, 6] y, double[N, 6] z) => (float[N, 6] out)
            <int64[1] first = {0}, int64[1] last = {2}>
            {
                plain = Unsqueeze(x, first)
                again = Unsqueeze(x, first)
                constant = Unsqueeze(x, last)
                symbol = Unsqueeze(y, first)
                dtype = Unsqueeze(z, first)
                rows = ArgMax<axis = 0>(x)
                columns = ArgMax<axis = 1>(x)
                out = Neg(x)
            }
        """)
        optimizer.fold_constants(model, onnx_shape_inference=True)
        found = [f"{node.outputs[0].dtype}{node.outputs[0].shape}" for node in model.graph]
        expected = "FLOAT[1,N,6] FLOAT[1,N,6] FLOAT[N,6,1] FLOAT[1,M,6] DOUBLE[1,N,6]"
        self.assertEqual(found[:-1], f"{expected} INT64[1,6] INT64[N,1]".split())


if __name__ == "__main__":
    unittest.main()
