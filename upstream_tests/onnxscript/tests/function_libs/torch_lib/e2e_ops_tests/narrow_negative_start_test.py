# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import numpy as np
import parameterized
import torch


class TorchLibe2eTest(unittest.TestCase):
    @parameterized.parameterized.expand([(1, -2, 2), (-1, -3, 1), (0, 0, 1)])
    def test_narrow_from_a_negative_start(self, dim, start, length):
        from onnxscript.function_libs.torch_lib.ops import core

        # torch.export turns narrow into slice, so evaluate the translation itself
        x = torch.randn(2, 4)
        result = core.aten_narrow(x.numpy(), dim, start, length)
        np.testing.assert_array_equal(result.value, x.narrow(dim, start, length))


if __name__ == "__main__":
    unittest.main()
