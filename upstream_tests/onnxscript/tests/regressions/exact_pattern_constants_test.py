# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""A constant that is close to 0 or 1 is not a no-op."""

from __future__ import annotations

import unittest

import parameterized
import torch


class Apply(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


def export(function, x):
    return torch.onnx.export(Apply(function).eval(), (x,), dynamo=True, verbose=False)


class ExactPatternConstantsTest(unittest.TestCase):
    @parameterized.parameterized.expand([(torch.float32,), (torch.float64,)])
    def test_constants_near_zero_and_one_are_kept(self, dtype):
        def function(x):
            small = (torch.log(x + 1e-8), torch.log(1e-12 + x), torch.log(x - -1e-9))
            return (*small, x * 1.000005 - x, x / 0.999995 - x)

        x = torch.tensor([0.0, 1.0, 2.0**20], dtype=dtype)
        torch.testing.assert_close(export(function, x)(x), function(x), rtol=0.02, atol=1e-6)

    def test_zero_and_one_are_still_removed(self):
        program = export(lambda x: ((x + 0.0 - 0) * 1 / 1.0).sin(), torch.ones(3))
        self.assertEqual([node.op_type for node in program.model.graph], ["Sin"])


if __name__ == "__main__":
    unittest.main()
