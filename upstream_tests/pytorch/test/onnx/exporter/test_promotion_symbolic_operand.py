# Owner(s): ["module: onnx"]
"""A symbolic number may stand beside a tensor that is promoted."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Apply(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, args):
        return self.function(*args)


class PromotionSymbolicOperandTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def assert_matches_eager(self, function, *args, **options):
        program = torch.onnx.export(
            Apply(function).eval(), (args,), dynamo=True, verbose=False, **options
        )
        torch.testing.assert_close(program(args), function(*args), rtol=2e-3, atol=1e-7)
        return program

    def test_an_int_tensor_and_a_symbolic_float(self):
        def function(x):
            return (x * (1 / x.shape[0]), x / x.shape[0])

        dynamic = (({0: torch.export.Dim.DYNAMIC},),)
        program = self.assert_matches_eager(
            function, torch.arange(4), dynamic_shapes=dynamic
        )
        x = torch.arange(7)
        torch.testing.assert_close(program((x,)), function(x))


if __name__ == "__main__":
    common_utils.run_tests()
