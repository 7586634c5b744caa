# Owner(s): ["module: onnx"]
"""A model need not take a tensor."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Compare(torch.nn.Module):
    def forward(self, x: int, y: int):
        return x > y, x + y


class NoTensorsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_numbers_are_constants(self):
        program = torch.onnx.export(
            Compare().eval(), (3, 2), dynamo=True, verbose=False
        )
        self.assertEqual([x.item() for x in program()], [True, 5])


if __name__ == "__main__":
    common_utils.run_tests()
