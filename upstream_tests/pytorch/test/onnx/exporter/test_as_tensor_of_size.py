# Owner(s): ["module: onnx"]
"""A tensor that is made of sizes leaves them dynamic."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Model(torch.nn.Module):
    def forward(self, x):
        length = torch.ceil(torch.as_tensor(3 * x.shape[1] / 4)).long()
        return (
            x[:, :length] * 2,
            torch.as_tensor(x.shape),
            torch.tensor(x.shape),
            torch.asarray([x.shape[1], 2], dtype=torch.int32, copy=True),
            x.new_tensor([[x.shape[0]], [x.shape[1]]]),
        )


class AsTensorOfSizeTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_other_sizes(self):
        program = torch.onnx.export(
            Model().eval(),
            (torch.randn(2, 16),),
            dynamic_shapes=({0: "batch", 1: "length"},),
            dynamo=True,
            verbose=False,
        )
        for x in (torch.randn(2, 16), torch.randn(3, 22)):
            torch.testing.assert_close(program(x), Model()(x))


if __name__ == "__main__":
    common_utils.run_tests()
