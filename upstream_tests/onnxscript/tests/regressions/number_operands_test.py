# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""A Python number takes the type of the tensor beside it."""

from __future__ import annotations

import unittest

import onnx.reference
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

    def test_float64_keeps_every_digit(self):
        def function(x):
            return (
                torch.nn.functional.hardtanh(x, 0.1, 0.7),
                x.addcmul(x, x, value=0.1),
                x.addcdiv(x, x, value=0.1),
                x.addmm(x, x, beta=0.1, alpha=0.3),
                torch.arange(0.1, 1, 0.2, dtype=x.dtype),
            )

        x = torch.tensor([[0.05, 0.3], [0.9, 2.0]], dtype=torch.float64)
        program = torch.onnx.export(Apply(function).eval(), ((x,),), dynamo=True)
        torch.testing.assert_close(program((x,)), function(x), rtol=1e-14, atol=0)

    def test_float64_softplus(self):
        # ONNX Runtime has no Softplus for float64
        model = Apply(lambda x: torch.nn.functional.softplus(x, beta=0.1)).eval()
        x = torch.tensor([-3.0, 0.5, 300.0], dtype=torch.float64)
        proto = torch.onnx.export(model, ((x,),), dynamo=True).model_proto
        feeds = {proto.graph.input[0].name: x.numpy()}
        (result,) = onnx.reference.ReferenceEvaluator(proto).run(None, feeds)
        torch.testing.assert_close(torch.tensor(result), model((x,)), rtol=1e-14, atol=0)

    def test_length_of_a_fractional_arange(self):
        self.assert_matches_eager(lambda x: (x + torch.arange(0, 0.3, 0.1),), torch.ones(1))


if __name__ == "__main__":
    unittest.main()
