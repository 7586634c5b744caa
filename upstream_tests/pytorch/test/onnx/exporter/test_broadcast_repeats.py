# Owner(s): ["module: onnx"]
"""repeat_interleave takes one count for all elements, or one for each."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Model(torch.nn.Module):
    def forward(self, x, repeats):
        return torch.repeat_interleave(x, repeats, dim=1), x[0].repeat_interleave(
            repeats
        )


@common_utils.instantiate_parametrized_tests
class BroadcastRepeatsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    @common_utils.parametrize("example", [1, 3])
    def test_both_lengths(self, example):
        program = torch.onnx.export(
            Model().eval(),
            (torch.randn(2, 3), torch.full((example,), 2)),
            dynamic_shapes=({1: "width"}, {0: "counts"}),
            dynamo=True,
            verbose=False,
        )
        for repeats in ([3], [1, 0, 2, 4]):
            inputs = (torch.randn(2, 4), torch.tensor(repeats))
            torch.testing.assert_close(program(*inputs), Model()(*inputs))


if __name__ == "__main__":
    common_utils.run_tests()
