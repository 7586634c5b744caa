# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""Zeros, infinities, NaN and empty tensors give PyTorch's results."""

from __future__ import annotations

import unittest

import torch


class Apply(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, args):
        return self.function(*args)


class SpecialValuesTest(unittest.TestCase):
    def assert_matches_eager(self, function, *args, **options):
        program = torch.onnx.export(
            Apply(function).eval(), (args,), dynamo=True, verbose=False, **options
        )
        torch.testing.assert_close(program(args), function(*args), equal_nan=True)
        return program

    def test_binary_functions(self):
        def function(y, x):
            return torch.atan2(y, x), torch.xlogy(y, x)

        x = torch.tensor([0.0, -0.0, 1.0, -1.0, 2.0, torch.inf, -torch.inf, torch.nan])
        self.assert_matches_eager(function, x[:, None].clone(), x)

    def test_clamp_with_one_bound(self):
        def function(x):
            return x.clamp(min=0), x.clamp(max=0.5), x.clamp_min(0.5), x.clamp_max(0)

        self.assert_matches_eager(function, torch.tensor([torch.inf, -torch.inf, 1.0]))

    def test_any_of_nothing(self):
        def function(x):
            return x.any(), x.any(1), torch.ops.aten.any.dims(x)

        dynamic = (({1: torch.export.Dim.DYNAMIC},),)
        x = torch.tensor([[True, False, False], [False, False, False]])
        program = self.assert_matches_eager(function, x, dynamic_shapes=dynamic)
        torch.testing.assert_close(program((x[:, :0],)), function(x[:, :0]))

    def test_unused_elements_do_not_spread(self):
        def function(masked, x):
            return masked.diagonal(0, 1, 2) * 2, torch.baddbmm(masked, x, x, beta=0)

        masked = torch.full((2, 3, 3), -torch.inf).triu(1) + 1
        self.assert_matches_eager(function, masked, torch.randn(2, 3, 3))

    def test_large_doubles_are_finite(self):
        def function(x):
            return x.isinf(), x.isposinf(), x.isneginf(), x.half().isinf()

        x = torch.tensor([1e300, -1e300, torch.inf, -torch.inf, 0], dtype=torch.float64)
        self.assert_matches_eager(function, x)

    def test_beta_of_zero(self):
        def function(ignored, x):
            return ignored.addbmm(x, x, beta=0), ignored[0].addmv(x[0], x[0, 0], beta=0)

        ignored, x = torch.full((3, 3), torch.nan), torch.rand(2, 3, 3)
        self.assert_matches_eager(function, ignored, x)
        self.assert_matches_eager(function, ignored.double(), x.double(), optimize=False)

    def test_signs(self):
        def function(x, whole):
            signs = [(t.sign(), t.signbit()) for t in (x, x.double(), x.half(), whole)]
            return *sum(signs, ()), x[1:].angle(), whole.angle()

        x = torch.tensor([-0.0, 0.0, 2.0, -1e-40, torch.inf, -torch.inf, torch.nan])
        self.assert_matches_eager(function, x, torch.tensor([-2, 0, 2]))

    def test_nonzero_of_a_scalar(self):
        self.assert_matches_eager(lambda x: (x[0].nonzero(), x[1].nonzero()), torch.arange(2))


if __name__ == "__main__":
    unittest.main()
