# Owner(s): ["module: onnx"]
"""normal of two tensors has the dtype of the mean."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Normal(torch.nn.Module):
    def forward(self, single, double):
        return (
            torch.normal(single, double * 0),
            torch.normal(double, single * 0),
            torch.normal(double, 0.0),
        )


class PromotionNormalTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_tensors_of_different_dtypes(self):
        model, args = Normal().eval(), (torch.rand(3), torch.rand(3).double())
        program = torch.onnx.export(model, args, dynamo=True, verbose=False)
        torch.testing.assert_close(program(*args), model(*args))


if __name__ == "__main__":
    common_utils.run_tests()
