# Owner(s): ["module: onnx"]
"""pow of two tensors is computed in their common dtype."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Apply(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, args):
        return self.function(*args)


class PromotionPowTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def assert_matches_eager(self, function, *args, **options):
        program = torch.onnx.export(
            Apply(function).eval(), (args,), dynamo=True, verbose=False, **options
        )
        torch.testing.assert_close(program(args), function(*args))
        return program

    def test_tensors_of_different_dtypes(self):
        def function(whole, single):
            return (
                whole**single,
                single**whole,
                single ** single.double(),
                whole.int() ** whole,
                single.half() ** single,
            )

        self.assert_matches_eager(
            function, torch.tensor([2, 3]), torch.tensor([0.5, 1.5])
        )

    def test_a_number_adds_no_cast(self):
        program = self.assert_matches_eager(lambda x: (x**2.0,), torch.ones(2).half())
        self.assertEqual([node.op_type for node in program.model.graph], ["Pow"])


if __name__ == "__main__":
    common_utils.run_tests()
