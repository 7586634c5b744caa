# Owner(s): ["module: onnx"]
"""Symbolic floats have the precision that they have in Python."""

from __future__ import annotations

import math

import torch
from torch.testing._internal import common_utils


def floats(n):
    return (
        math.ceil(n * 0.3),
        math.floor(n * 0.7),
        math.trunc((5 - n) * 1.1),
        math.ceil(n / 7 * 7),
        math.floor((n + 2**24) / 1.0),
        math.floor(torch.sym_max(n * 0.7, 2.5)),
        math.floor((n + 1) ** 0.5),
        math.ceil(abs(-(n * 0.3) + 1.0)),
    )


class Arithmetic(torch.nn.Module):
    def __init__(self, expressions) -> None:
        super().__init__()
        self.expressions = expressions

    def forward(self, x):
        return self.expressions(x.shape[0])


def export(expressions, **options):
    return torch.onnx.export(
        Arithmetic(expressions).eval(),
        (torch.empty(9),),
        dynamic_shapes=({0: "n"},),
        dynamo=True,
        verbose=False,
        **options,
    )


class SizeDoublesTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_results_are_exact(self):
        program = export(floats)
        for n in range(200):
            actual = tuple(result.item() for result in program(torch.empty(n)))
            self.assertEqual(actual, floats(n), f"n = {n}")

    def test_floats_reach_tensors_in_their_dtype(self):
        def tensors(n):
            return (
                torch.ones(2) * (n * 0.3),
                torch.ones(2, dtype=torch.float64) * (n / 7),
                torch.full((2,), n * 0.1, dtype=torch.float64),
                torch.full((2,), n / 3),
            )

        program = export(tensors)
        for n in (1, 9, 50):
            self.assertEqual(program(torch.empty(n)), tensors(n), rtol=0, atol=0)

    def test_a_returned_float_is_float32(self):
        (result,) = export(lambda n: n / 4)(torch.empty(3))
        self.assertEqual(result, torch.tensor(0.75))

    def test_a_float_from_a_tensor(self):
        class Scale(torch.nn.Module):
            def forward(self, x):
                factor = x.sum().item()
                return x * factor, x + (factor / 3 + 1)

        x = torch.randn(4)
        program = torch.onnx.export(Scale().eval(), (x,), dynamo=True, verbose=False)
        self.assertEqual(program(x * 2), Scale()(x * 2))


if __name__ == "__main__":
    common_utils.run_tests()
