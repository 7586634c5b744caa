# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""log and exp functions keep their relative precision over the whole range."""

from __future__ import annotations

import unittest

import parameterized
import torch
from torch.nn import functional


class Apply(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, args):
        return self.function(*args)


class StableLogExpTest(unittest.TestCase):
    def assert_matches_eager(self, function, *args, **options):
        program = torch.onnx.export(
            Apply(function).eval(), (args,), dynamo=True, verbose=False, **options
        )
        torch.testing.assert_close(
            program(args), function(*args), rtol=1e-5, atol=1e-30, equal_nan=True
        )
        return program

    @parameterized.parameterized.expand([(torch.float32,), (torch.float64,)])
    def test_from_tiny_to_infinite(self, dtype):
        def function(x):
            column = x[:, None]
            return (
                x.log1p(),
                x.expm1(),
                functional.logsigmoid(x),
                torch.logaddexp(column, x),
                torch.logaddexp2(column, x),
            )

        sizes = torch.tensor(
            [0, 1e-20, 1e-6, 0.3, 1.5, 20, 70, 1e4, torch.inf, torch.nan], dtype=dtype
        )
        self.assert_matches_eager(function, torch.cat([sizes, -sizes]))

    def test_float64_logarithms(self):
        x = torch.tensor([8.0, 1e3, 0.3], dtype=torch.float64)
        model = Apply(lambda x: (x.log2(), x.log10())).eval()
        program = torch.onnx.export(model, ((x,),), dynamo=True, verbose=False)
        torch.testing.assert_close(program((x,)), model((x,)), rtol=1e-14, atol=0)

    def test_logcumsumexp(self):
        def function(x):
            return x.logcumsumexp(0), x.logcumsumexp(-1), x[:1].logcumsumexp(0)

        x = torch.tensor([-torch.inf, -2000, -2001, 3, 4, 900, torch.inf]).repeat(3, 1)
        dynamic = (({1: torch.export.Dim.DYNAMIC},),)
        program = self.assert_matches_eager(function, x, dynamic_shapes=dynamic)
        x = torch.linspace(1, 3000, 300).reshape(3, 100)
        torch.testing.assert_close(program((x,)), function(x))

    def test_erfc(self):
        x = torch.tensor([-torch.inf, -3, 0, 1, 2, 3, 5, 8, 1e4, torch.inf, torch.nan])
        self.assert_matches_eager(lambda x: (x.erfc(), torch.special.erfcx(x)), x)


if __name__ == "__main__":
    unittest.main()
