# Owner(s): ["module: onnx"]
"""Operators export whatever mix of numbers and tensors promotion leaves."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Apply(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, args):
        return self.function(*args)


@common_utils.instantiate_parametrized_tests
class PromotionMixedScalarsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def assert_matches_eager(self, function, *args, **options):
        program = torch.onnx.export(
            Apply(function).eval(), (args,), dynamo=True, verbose=False, **options
        )
        torch.testing.assert_close(program(args), function(*args))
        return program

    @common_utils.parametrize(
        "dtype", [torch.int64, torch.int32, torch.uint8, torch.float32, torch.float16]
    )
    def test_numbers_of_either_type(self, dtype):
        def function(x):
            return (
                1.0 - x,
                9 - x,
                torch.rsub(x, 1.5, alpha=2),
                torch.div(3.0, x + 1),
                x.clamp(1e-6, 1),
                (x * 2).clamp(1, 2.5),
            )

        self.assert_matches_eager(function, torch.tensor([[1, 0, 3]], dtype=dtype))

    def test_a_size_and_a_float(self):
        def function(x):
            return x.clamp(0.5, x.shape[0]), x.shape[0] - x

        dynamic = (({0: torch.export.Dim.DYNAMIC},),)
        program = self.assert_matches_eager(
            function, torch.arange(3.0) * 2, dynamic_shapes=dynamic
        )
        x = torch.arange(5.0) * 2
        torch.testing.assert_close(program((x,)), function(x))


if __name__ == "__main__":
    common_utils.run_tests()
