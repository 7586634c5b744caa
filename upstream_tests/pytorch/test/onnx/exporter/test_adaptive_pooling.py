# Owner(s): ["module: onnx"]
"""Adaptive average pooling follows the size of its input."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch.testing._internal import common_utils


class Pools(torch.nn.Module):
    def forward(self, x):
        return (
            F.adaptive_avg_pool1d(x[:, :, 0], 3),
            F.adaptive_avg_pool2d(x, 2),
            F.adaptive_avg_pool2d(x[0], (5, None)),
            F.adaptive_avg_pool3d(x, (2, 3, 4)),
            F.interpolate(x, size=(x.shape[2] + 1, 3), mode="area"),
        )


class Average(torch.nn.Module):
    def forward(self, x):
        return (F.adaptive_avg_pool2d(x, 2),)


@common_utils.instantiate_parametrized_tests
class AdaptivePoolingTest(common_utils.TestCase):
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

    @common_utils.parametrize("dtype", [torch.float16, torch.float64])
    def test_large_and_infinite_entries_stay_in_their_window(self, dtype):
        model = Average()
        program = self.export(model, torch.ones(1, 1, 8, 8, dtype=dtype), {2: "h"})
        x = torch.full((1, 1, 10, 8), 60000.0, dtype=dtype)
        x[0, 0, 4, 3] = torch.inf
        torch.testing.assert_close(program(x), model(x))

    def test_static_even_windows_remain_one_pool(self):
        program = self.export(Average(), torch.randn(2, 3, 8, 8), {0: "batch"})
        self.assertEqual([n.op_type for n in program.model.graph], ["AveragePool"])


if __name__ == "__main__":
    common_utils.run_tests()
