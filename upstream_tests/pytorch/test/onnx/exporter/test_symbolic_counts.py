# Owner(s): ["module: onnx"]
"""A size or a tensor can be the count of linspace, logspace and one_hot."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Model(torch.nn.Module):
    def forward(self, x, count):
        length = x.shape[0]
        return (
            x + torch.linspace(-1, 1, length),
            torch.linspace(0, length - 1, steps=length, dtype=torch.float64),
            torch.linspace(-7, 9, length, dtype=torch.int64),
            torch.linspace(0, 30, length).long(),
            torch.linspace(x.sum(), 0.3, count),
            torch.logspace(0, 2, length, base=3),
            torch.nn.functional.one_hot(torch.arange(length), length),
            torch.nn.functional.one_hot(torch.arange(length), count + length),
        )


class SymbolicCountsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_other_counts(self):
        program = torch.onnx.export(
            Model().eval(),
            (torch.randn(4), torch.tensor(3)),
            dynamic_shapes=({0: "length"}, None),
            dynamo=True,
            verbose=False,
        )
        for length, count in ((4, 3), (9, 0), (1, 1), (2, 12), (39, 2)):
            inputs = (torch.randn(length), torch.tensor(count))
            torch.testing.assert_close(program(*inputs), Model()(*inputs))


if __name__ == "__main__":
    common_utils.run_tests()
