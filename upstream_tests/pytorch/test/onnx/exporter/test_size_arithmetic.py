# Owner(s): ["module: onnx"]
"""Arithmetic on sizes gives what it gives in Python."""

from __future__ import annotations

import math
import operator

import torch
from torch.testing._internal import common_utils


EXPRESSIONS = {
    "integers": lambda n: (
        -(-n // 4),
        (n - 7) // 3,
        n // -3,
        (n - 1) // 2 + 1,
        (20 - n) // (n + 1),
        (n - 7) % 3,
        n % -4,
    ),
    "floats": lambda n: (
        math.ceil(n * 0.3),
        math.floor(n * 0.7),
        math.trunc((5 - n) * 1.1),
        math.ceil(n / 7 * 7),
        math.floor((n + 2**24) / 1.0),
        math.floor(torch.sym_max(n * 0.7, 2.5)),
        math.floor((n + 1) ** 0.5),
        math.ceil(abs(-(n * 0.3) + 1.0)),
    ),
    "rounding": lambda n: (
        round(n / 2),
        round(n / 3),
        round(-n * 0.1),
        round(round(n * 0.05, 1) * 10),
        math.floor(torch.sym_sqrt(n)),
    ),
}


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


@common_utils.instantiate_parametrized_tests
class SizeArithmeticTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    @common_utils.parametrize("kind", list(EXPRESSIONS))
    def test_results_are_exact(self, kind):
        program = export(EXPRESSIONS[kind])
        for n in range(200):
            actual = tuple(result.item() for result in program(torch.empty(n)))
            self.assertEqual(actual, EXPRESSIONS[kind](n), f"n = {n}")

    def test_floats_reach_tensors_in_their_dtype(self):
        def tensors(n):
            return (
                torch.ones(2) * (n * 0.3),
                torch.ones(2) / torch.sym_sqrt(n),
                torch.ones(2, dtype=torch.float64) * (n / 7),
                torch.full((2,), n * 0.1, dtype=torch.float64),
                torch.full((2,), n / 3),
            )

        program = export(tensors)
        for n in (1, 9, 50):
            self.assertEqual(program(torch.empty(n)), tensors(n), rtol=0, atol=0)

    def test_sizes_are_divided_with_one_node(self):
        program = export(lambda n: (n * 3 + 1) // 2)
        self.assertNotIn("Mod", [node.op_type for node in program.model.graph])
        self.assertEqual(program(torch.empty(4))[0].item(), 6)

    def test_a_custom_translation_comes_first(self):
        from onnxscript import opset18 as op

        def subtract(a, b):
            return op.Sub(a, b)

        table = {operator.floordiv: subtract}
        program = export(lambda n: n // -3, custom_translation_table=table)
        self.assertEqual(program(torch.empty(4))[0].item(), 7)


if __name__ == "__main__":
    common_utils.run_tests()
