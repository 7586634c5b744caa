# Owner(s): ["module: onnx"]
"""A scalar is rounded before it is compared with a half tensor."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Apply(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, args):
        return self.function(*args)


class HalfComparisonsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def assert_matches_eager(self, function, *args, **options):
        program = torch.onnx.export(
            Apply(function).eval(), (args,), dynamo=True, verbose=False, **options
        )
        torch.testing.assert_close(program(args), function(*args), rtol=2e-3, atol=1e-7)
        return program

    def test_comparisons(self):
        def function(x):
            return x == 0.1, x != 0.1, x >= 0.1, x < 0.1, x > 0.3, x <= 0.3

        self.assert_matches_eager(
            function, torch.tensor([0.1, 0.3], dtype=torch.float16)
        )


if __name__ == "__main__":
    common_utils.run_tests()
