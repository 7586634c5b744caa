# Owner(s): ["module: onnx"]
"""The mean of no elements is NaN."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class EmptyMeanTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_mean_of_a_selection(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                rows = x[x[:, 0] > 0]
                return rows.mean(), rows.mean(-2, True), rows.mean(1), x[:0].mean(0)

        model, x = Model().eval(), torch.arange(12.0).reshape(4, 3)
        program = torch.onnx.export(model, (x,), dynamo=True, verbose=False)
        for y in (x, -x):
            torch.testing.assert_close(list(program(y)), list(model(y)), equal_nan=True)

    def test_other_means_stay_one_node(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x.mean(0)

        program = torch.onnx.export(
            Model().eval(),
            (torch.randn(4, 3),),
            dynamic_shapes=({0: "rows"},),
            dynamo=True,
            verbose=False,
        )
        self.assertEqual([n.op_type for n in program.model.graph], ["ReduceMean"])


if __name__ == "__main__":
    common_utils.run_tests()
