# Owner(s): ["module: onnx"]
"""A model may read the strides of a tensor with dynamic sizes."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Windows(torch.nn.Module):
    def forward(self, x):
        batch, length, width = x.shape
        strides = (x.stride(0), x.stride(1), 1)
        windows = x.as_strided((batch, length - 1, 2 * width), strides)
        return windows, x + (x * 2).transpose(0, 2).stride(2), x.stride(0)


class DynamicStridesTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_strides_follow_the_sizes(self):
        model = Windows().eval()
        program = torch.onnx.export(
            model,
            (torch.randn(3, 4, 6),),
            dynamic_shapes=(dict.fromkeys(range(3), torch.export.Dim.DYNAMIC),),
            dynamo=True,
            verbose=False,
        )
        for x in (torch.randn(3, 4, 6), torch.randn(2, 7, 5)):
            expected = [torch.as_tensor(output) for output in model(x)]
            torch.testing.assert_close(list(program(x)), expected)


if __name__ == "__main__":
    common_utils.run_tests()
