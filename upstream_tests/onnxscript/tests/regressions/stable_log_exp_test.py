# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""log and exp functions keep their relative precision over the whole range."""

from __future__ import annotations

import unittest

import parameterized
import torch
import torch.nn.functional as F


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
                F.logsigmoid(x),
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


if __name__ == "__main__":
    unittest.main()
