# Owner(s): ["module: onnx"]
"""Scalars meet half-precision tensors at the precision that eager uses."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Apply(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, args):
        return self.function(*args)


class HalfScalarsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def assert_matches_eager(self, function, *args, **options):
        program = torch.onnx.export(
            Apply(function).eval(), (args,), dynamo=True, verbose=False, **options
        )
        torch.testing.assert_close(program(args), function(*args), rtol=2e-3, atol=1e-7)
        return program

    def test_factors_outside_the_range(self):
        def function(x, scale):
            floor = torch.div(x, 1e5, rounding_mode="floor")
            return x / 1e5, x / 100000, x * 1e-8, x * 1e-6, x * 1e5, x * scale, floor

        x = torch.tensor([3e4, -1e4, 1e-3, 0.0], dtype=torch.float16)
        self.assert_matches_eager(function, x, torch.tensor(1e-8))

    def test_division_by_a_size(self):
        def function(x):
            return x / x.shape[0], x * x.shape[0] ** -0.5, x.long() * (1 / x.shape[0])

        dynamic = (({0: torch.export.Dim.DYNAMIC},),)
        x = torch.full((100_000,), 100.0, dtype=torch.float16)
        program = self.assert_matches_eager(
            function, x[:4].clone(), dynamic_shapes=dynamic
        )
        torch.testing.assert_close(program((x,)), function(x))

    def test_an_ordinary_factor_adds_no_cast(self):
        x = torch.ones(2, dtype=torch.float16)
        program = self.assert_matches_eager(lambda x: (x * 0.125 / 3,), x)
        self.assertNotIn("Cast", [node.op_type for node in program.model.graph])


if __name__ == "__main__":
    common_utils.run_tests()
