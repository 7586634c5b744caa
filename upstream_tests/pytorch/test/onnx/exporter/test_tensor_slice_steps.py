# Owner(s): ["module: onnx"]
"""The step of a slice can be a tensor."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Model(torch.nn.Module):
    def forward(self, x, stop, step):
        y = x.clone()
        y[:stop:step, 1::step] = 1
        return x[::step] * 2, y


class TensorSliceStepsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_other_steps(self):
        x = torch.randn(9, 6)
        example = (x, torch.tensor(5), torch.tensor(2))
        program = torch.onnx.export(Model().eval(), example, dynamo=True, verbose=False)
        for stop, step in ((5, 2), (-1, 1), (20, 4), (0, 30)):
            inputs = (x, torch.tensor(stop), torch.tensor(step))
            torch.testing.assert_close(program(*inputs), Model()(*inputs))


if __name__ == "__main__":
    common_utils.run_tests()
