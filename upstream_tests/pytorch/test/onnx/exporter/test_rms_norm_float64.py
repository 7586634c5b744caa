# Owner(s): ["module: onnx"]
"""rms_norm's default eps follows the dtype at opset 23."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch.testing._internal import common_utils


class Apply(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, args):
        return self.function(*args)


@common_utils.instantiate_parametrized_tests
class RmsNormFloat64Test(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def assert_matches_eager(self, function, *args, **options):
        program = torch.onnx.export(
            Apply(function).eval(), (args,), dynamo=True, verbose=False, **options
        )
        torch.testing.assert_close(program(args), function(*args))
        return program

    @common_utils.parametrize("dtype", [torch.float64, torch.float32])
    def test_small_values(self, dtype):
        def function(x, weight):
            return (
                F.rms_norm(x, (4,)),
                F.rms_norm(x, (4,), weight),
                F.rms_norm(x, (4,), eps=1e-6),
            )

        x, weight = torch.randn(2, 4, dtype=dtype) * 1e-4, torch.randn(4, dtype=dtype)
        self.assert_matches_eager(function, x, weight, opset_version=23)


if __name__ == "__main__":
    common_utils.run_tests()
