# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""Rounded quotients and remainders equal PyTorch's."""

from __future__ import annotations

import unittest

import parameterized
import torch


class Apply(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, args):
        return self.function(*args)


class ExactDivisionTest(unittest.TestCase):
    def assert_matches_eager(self, function, *args, **options):
        program = torch.onnx.export(
            Apply(function).eval(), (args,), dynamo=True, verbose=False, **options
        )
        torch.testing.assert_close(program(args), function(*args), equal_nan=True)
        return program

    @parameterized.parameterized.expand(
        [(torch.int64, 2**60), (torch.int32, 2**30), (torch.int16, 2**14)]
    )
    def test_integers(self, dtype, large):
        def function(x, y):
            return tuple(
                torch.div(x, divisor, rounding_mode=mode)
                for mode in ("floor", "trunc")
                for divisor in (y, 3, -7)
            )

        x = torch.tensor([[large + 1], [-large - 1], [6], [-6], [0]], dtype=dtype)
        self.assert_matches_eager(function, x, torch.tensor([1, 3, -3], dtype=dtype))

    @parameterized.parameterized.expand([(torch.float32,), (torch.float64,)])
    def test_floats(self, dtype):
        def function(x, y):
            return x // y, torch.div(x, y, rounding_mode="floor"), x % y, x // 0.75, x % 0.75

        x = torch.tensor([[1.0], [-1.0], [0.0], [123456.7], [torch.inf]], dtype=dtype)
        y = torch.tensor([0.1, -0.1, 3.0, 0.0, torch.inf], dtype=dtype)
        self.assert_matches_eager(function, x, y)


if __name__ == "__main__":
    unittest.main()
