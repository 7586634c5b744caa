# Owner(s): ["module: onnx"]
"""The condition of torch.where can be uint8."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Model(torch.nn.Module):
    def forward(self, condition, x):
        return torch.where(condition, x, -x)


class WhereByteConditionTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_any_other_value_than_zero_is_true(self):
        condition, x = torch.tensor([0, 1, 2], dtype=torch.uint8), torch.randn(3)
        program = torch.onnx.export(
            Model().eval(), (condition, x), dynamo=True, verbose=False
        )
        condition = condition.flip(0)
        self.assertEqual(program(condition, x)[0], Model()(condition, x))


if __name__ == "__main__":
    common_utils.run_tests()
