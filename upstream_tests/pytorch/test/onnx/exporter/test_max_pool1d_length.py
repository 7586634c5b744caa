# Owner(s): ["module: onnx"]
"""max_pool1d leaves a dynamic length dynamic."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch.testing._internal import common_utils


class Pools(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.pool = torch.nn.MaxPool1d(3, 2, padding=1)

    def forward(self, x):
        return (
            self.pool(x),
            F.max_pool1d(x, 2),
            F.max_pool1d(x[0], (2,), stride=[1], dilation=2),
            torch.max_pool1d(x, 3, 2, ceil_mode=True),
        )


class MaxPool1dLengthTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_other_lengths(self):
        model = Pools().eval()
        program = torch.onnx.export(
            model,
            (torch.randn(2, 3, 8),),
            dynamic_shapes=({0: "batch", 2: "length"},),
            dynamo=True,
            verbose=False,
        )
        for batch, length in [(2, 8), (1, 3), (3, 13), (2, 20)]:
            x = torch.randn(batch, 3, length)
            torch.testing.assert_close(program(x), model(x))


if __name__ == "__main__":
    common_utils.run_tests()
