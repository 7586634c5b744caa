# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""Either operand of an arithmetic operator may be a Python number."""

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


class NumberOperandsTest(unittest.TestCase):
    def assert_matches_eager(self, function, *args, **options):
        program = torch.onnx.export(
            Apply(function).eval(), (args,), dynamo=True, verbose=False, **options
        )
        torch.testing.assert_close(program(args), function(*args))
        return program

    @parameterized.parameterized.expand([(torch.int64, 7), (torch.float32, 2.5)])
    def test_number_first(self, dtype, number):
        def function(x):
            divisions = (
                torch.div(number, x, rounding_mode=mode) for mode in ("floor", "trunc")
            )
            return number // x, torch.mul(number, x), torch.add(number, x, alpha=2), *divisions

        self.assert_matches_eager(function, torch.tensor([2, -2, 9], dtype=dtype))

    def test_remainder_by_a_dynamic_size(self):
        program = self.assert_matches_eager(
            lambda x: (x % x.shape[0],),
            torch.tensor([5, -1, 9]),
            dynamic_shapes=(({0: torch.export.Dim.DYNAMIC},),),
        )
        x = torch.arange(-9, 9, 4)
        torch.testing.assert_close(program((x,)), (x % 5,))

    def test_integers_divided_by_a_float(self):
        self.assert_matches_eager(lambda x: (x // 2.5,), torch.tensor([5, -1, 9]))


if __name__ == "__main__":
    unittest.main()
