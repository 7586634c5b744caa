# Owner(s): ["module: onnx"]
"""Adaptive max pooling follows the size of its input."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch.testing._internal import common_utils


class Pools(torch.nn.Module):
    def forward(self, x):
        return (
            F.adaptive_max_pool1d(x[:, :, 0], 4),
            *F.adaptive_max_pool2d(x.round(), (2, 3), return_indices=True),
            *F.adaptive_max_pool3d(x, 2, return_indices=True),
        )


@common_utils.instantiate_parametrized_tests
class AdaptiveMaxPoolingTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def export(self, model, x, axes):
        return torch.onnx.export(
            model.eval(), (x,), dynamic_shapes=(axes,), dynamo=True, verbose=False
        )

    @common_utils.parametrize("example", [(12, 12), (7, 5)])
    def test_any_height_and_width(self, example):
        model = Pools()
        program = self.export(model, torch.randn(2, 3, *example), {2: "h", 3: "w"})
        for size in [example, (1, 1), (2, 3), (10, 10), (24, 7), (5, 33)]:
            x = torch.randn(2, 3, *size)
            torch.testing.assert_close(program(x), model(x))

    def test_static_uneven_windows(self):
        model, x = Pools(), torch.randn(2, 3, 7, 5)
        torch.testing.assert_close(self.export(model, x, {})(x), model(x))


if __name__ == "__main__":
    common_utils.run_tests()
