# Owner(s): ["module: onnx"]
"""A guard on the quotient of a size must not fail the capture."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Model(torch.nn.Module):
    def forward(self, x):
        return x * 2 if x.shape[0] / 3 > 1.9 else x + 9


class SizeDivisionGuardsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_a_comparison_of_a_quotient_is_captured(self):
        program = torch.onnx.export(
            Model().eval(),
            (torch.randn(8),),
            dynamic_shapes=({0: "length"},),
            dynamo=True,
            verbose=False,
        )
        self.assertEqual(program._capture_strategy, "TorchExportNonStrictStrategy")
        for x in (torch.randn(6), torch.randn(11)):
            self.assertEqual(program(x)[0], Model()(x))


if __name__ == "__main__":
    common_utils.run_tests()
