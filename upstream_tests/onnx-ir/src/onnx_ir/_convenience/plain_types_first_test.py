# Copyright (c) ONNX Project Contributors
# SPDX-License-Identifier: Apache-2.0
"""Plain types are converted as their subclasses, which take the general path."""

from __future__ import annotations

import unittest

import numpy as np
import parameterized

import onnx_ir as ir


class _List(list):
    pass


class _Array(np.ndarray):
    pass


class PlainTypesFirstTest(unittest.TestCase):
    @parameterized.parameterized.expand([([1, 2],), ([True],), ([0.5],), (["a"],)])
    def test_a_list(self, values):
        plain, general = ir.tensor(values), ir.tensor(_List(values))
        self.assertEqual(plain.dtype, general.dtype)
        np.testing.assert_array_equal(plain.numpy(), general.numpy())
        self.assertEqual(
            ir.convenience.convert_attribute("a", values).type,
            ir.convenience.convert_attribute("a", _List(values)).type,
        )

    def test_an_array(self):
        array = np.arange(3, dtype=np.uint16)
        plain = ir.tensor(array, ir.DataType.BFLOAT16, name="a")
        general = ir.tensor(array.view(_Array), ir.DataType.BFLOAT16, name="a")
        self.assertEqual(
            (plain.name, plain.dtype, plain.tobytes()),
            (general.name, general.dtype, general.tobytes()),
        )
        attribute = ir.convenience.convert_attribute("a", plain)
        self.assertEqual(attribute.type, ir.AttributeType.TENSOR)


if __name__ == "__main__":
    unittest.main()
