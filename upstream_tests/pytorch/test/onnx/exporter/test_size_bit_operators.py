# Owner(s): ["module: onnx"]
"""Shifts and bit masks of sizes give what they give in Python."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


def bits(n):
    return (n >> 1, (3 - n) >> 2, n << 3, (n + 7) & -8, n | 5)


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


class SizeBitOperatorsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_results_are_exact(self):
        program = export(bits)
        for n in range(200):
            actual = tuple(result.item() for result in program(torch.empty(n)))
            self.assertEqual(actual, bits(n), f"n = {n}")


if __name__ == "__main__":
    common_utils.run_tests()
