# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""Reductions without dim, and stable sorts, export."""

from __future__ import annotations

import unittest

import torch


class Apply(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, args):
        return self.function(*args)


class OptionalOverloadsTest(unittest.TestCase):
    def assert_matches_eager(self, function, *args, **options):
        program = torch.onnx.export(
            Apply(function).eval(), (args,), dynamo=True, verbose=False, **options
        )
        torch.testing.assert_close(program(args), function(*args))
        return program

    def test_amax_and_amin(self):
        def function(x):
            return x.amax(), x.amin(keepdim=True), x.amax((0, -1)), x.amin(1), *x.aminmax()

        self.assert_matches_eager(function, torch.randn(2, 3, 4))

    def test_stable_sort_keeps_ties_in_order(self):
        def function(x):
            return *x.sort(stable=True), x.argsort(dim=0, descending=True, stable=True)

        self.assert_matches_eager(function, torch.randint(3, (20, 30)))


if __name__ == "__main__":
    unittest.main()
