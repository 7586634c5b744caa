# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""Rounding and classifying an integer tensor gives a valid model."""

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


class IntegerRoundingTest(unittest.TestCase):
    def assert_matches_eager(self, function, *args, **options):
        program = torch.onnx.export(
            Apply(function).eval(), (args,), dynamo=True, verbose=False, **options
        )
        torch.testing.assert_close(program(args), function(*args))
        return program

    @parameterized.parameterized.expand([(torch.int64,), (torch.uint8,), (torch.float32,)])
    def test_any_dtype(self, dtype):
        def function(x):
            return x.floor(), x.ceil(), x.round(), x.trunc(), x.isnan(), x.isfinite()

        self.assert_matches_eager(function, torch.tensor([0, 1.5, 200]).to(dtype))


if __name__ == "__main__":
    unittest.main()
