# Owner(s): ["module: onnx"]
"""round and sqrt of sizes give what they give in Python."""

from __future__ import annotations

import math

import torch
from torch.testing._internal import common_utils


def rounding(n):
    return (
        round(n / 2),
        round(n / 3),
        round(-n * 0.1),
        round(round(n * 0.05, 1) * 10),
        math.floor(torch.sym_sqrt(n)),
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


class SizeRoundSqrtTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_results_are_exact(self):
        program = export(rounding)
        for n in range(200):
            actual = tuple(result.item() for result in program(torch.empty(n)))
            self.assertEqual(actual, rounding(n), f"n = {n}")


if __name__ == "__main__":
    common_utils.run_tests()
