# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import numpy as np
import onnxruntime
from onnxruntime.tools import symbolic_shape_infer

from onnxscript import FLOAT, INT64, optimizer, script
from onnxscript import opset18 as op


@script()
def _grow(x: FLOAT[3], count: INT64) -> FLOAT[3]:
    for _ in range(count):
        x = x + x
    is_small = op.ReduceSum(x, keepdims=False) < 100.0
    while is_small:
        x = x * 3.0
        is_small = op.ReduceSum(x, keepdims=False) < 100.0
    return x


class LoopInputsTest(unittest.TestCase):
    def test_symbolic_shape_inference_takes_for_and_while_loops(self):
        model = optimizer.optimize(_grow.to_model_proto(ir_version=10))
        model = symbolic_shape_infer.SymbolicShapeInference.infer_shapes(model)
        session = onnxruntime.InferenceSession(model.SerializeToString())
        for count, expected in ((0, 81), (2, 36), (7, 128)):
            feeds = {"x": np.ones(3, np.float32), "count": np.array(count)}
            np.testing.assert_array_equal(session.run(None, feeds)[0], [expected] * 3)


if __name__ == "__main__":
    unittest.main()
