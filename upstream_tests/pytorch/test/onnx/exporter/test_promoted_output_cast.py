# Owner(s): ["module: onnx"]
"""An output that is computed in a wider type is cast back."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Apply(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, args):
        return self.function(*args)


class PromotedOutputCastTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def assert_matches_eager(self, function, *args, **options):
        program = torch.onnx.export(
            Apply(function).eval(), (args,), dynamo=True, verbose=False, **options
        )
        torch.testing.assert_close(program(args), function(*args), rtol=2e-3, atol=1e-7)
        return program

    def test_an_output_is_cast_back(self):
        x = torch.tensor([-1.0, 0.0], dtype=torch.float16)
        self.assert_matches_eager(lambda x: (x.abs(), x.abs().byte().any()), x)


if __name__ == "__main__":
    common_utils.run_tests()
