# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""A function that torch_op registers is the one that script makes."""

from __future__ import annotations

import unittest

import numpy as np

import onnxscript
from onnxscript import opset18 as op
from onnxscript.function_libs.torch_lib import registration


def scaled(x: onnxscript.FLOAT, alpha: float = 2.0) -> onnxscript.FLOAT:
    return op.Mul(x, op.Constant(value_float=alpha))


class LazyScriptingTest(unittest.TestCase):
    def test_it_has_the_name_signature_and_body_of_the_scripted_function(self):
        registered = registration.torch_op("test::scaled", registry=registration.Registry())(
            scaled
        )
        scripted = onnxscript.script(opset=registered.opset)(scaled)
        self.assertIsInstance(registered, onnxscript.OnnxFunction)
        self.assertEqual(registered.name, scripted.name)
        self.assertEqual(str(registered.op_signature), str(scripted.op_signature))
        self.assertEqual(registered.to_function_proto(), scripted.to_function_proto())
        np.testing.assert_array_equal(registered(np.ones(2, np.float32)), [2, 2])

    def test_every_function_of_torchlib_can_be_translated(self):
        from onnxscript._framework_apis import torch_2_5

        for meta in torch_2_5.get_torchlib_ops():
            if isinstance(meta.function, onnxscript.OnnxFunction):
                self.assertEqual(meta.function.function_ir.name, meta.name)


if __name__ == "__main__":
    unittest.main()
