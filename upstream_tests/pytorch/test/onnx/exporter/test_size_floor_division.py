# Owner(s): ["module: onnx"]
"""Floor division of sizes gives what it gives in Python."""

from __future__ import annotations

import operator

import torch
from torch.testing._internal import common_utils


def integers(n):
    return (
        -(-n // 4),
        (n - 7) // 3,
        n // -3,
        (n - 1) // 2 + 1,
        (20 - n) // (n + 1),
        (n - 7) % 3,
        n % -4,
        (((n - 7) // 4 + 1) * 3 - 2) // 2,
        -50 // (n + 1),
        n * n // (n - 300),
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


class SizeFloorDivisionTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_results_are_exact(self):
        program = export(integers)
        for n in range(200):
            actual = tuple(result.item() for result in program(torch.empty(n)))
            self.assertEqual(actual, integers(n), f"n = {n}")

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

    def test_the_length_after_a_convolution_is_one_division(self):
        class Frames(torch.nn.Module):
            def __init__(self) -> None:
                super().__init__()
                self.conv = torch.nn.Conv1d(1, 2, 10, stride=8)

            def forward(self, x):
                return self.conv(x) + torch.arange((x.shape[2] - 10) // 8 + 1)

        model = Frames().eval()
        program = torch.onnx.export(
            model,
            (torch.randn(1, 1, 50),),
            dynamic_shapes=({2: "n"},),
            dynamo=True,
            verbose=False,
        )
        (division,) = (node for node in program.model.graph if node.op_type == "Div")
        (shifted,) = division.outputs[0].consumers()
        self.assertEqual(shifted.op_type, "Add")
        for length in (10, 17, 18, 99):
            x = torch.randn(1, 1, length)
            self.assertEqual(program(x)[0], model(x))

    def test_a_positive_divisor_needs_no_mod(self):
        program = export(lambda n: ((n - 1) // 2, -(-n // 4)))
        self.assertNotIn("Mod", [node.op_type for node in program.model.graph])


if __name__ == "__main__":
    common_utils.run_tests()
