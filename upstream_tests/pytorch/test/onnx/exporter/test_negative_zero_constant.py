# Owner(s): ["module: onnx"]
"""A model may use both 0.0 and -0.0."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Apply(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, args):
        return self.function(*args)


class NegativeZeroConstantTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def assert_matches_eager(self, function, *args, **options):
        program = torch.onnx.export(
            Apply(function).eval(), (args,), dynamo=True, verbose=False, **options
        )
        torch.testing.assert_close(program(args), function(*args), rtol=1e-14, atol=0)
        return program

    def test_both_zeros(self):
        def function(x):
            return x / 0.0, x / -0.0, x.double() / -0.0, x.double() / 0.0

        self.assert_matches_eager(function, torch.ones(2))


if __name__ == "__main__":
    common_utils.run_tests()
