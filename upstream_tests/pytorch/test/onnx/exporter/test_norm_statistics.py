# Owner(s): ["module: onnx"]
"""The statistics of a norm have eager's dtype and shape."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class NormStatisticsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_statistics_match_eager(self):
        class Model(torch.nn.Module):
            def forward(self, x, w):
                return (
                    *torch.native_layer_norm(x.half(), [3], None, None, 1e-5),
                    *torch.native_batch_norm(x, w, w, w, w, False, 0.1, 1e-5),
                )

        model, w = Model().eval(), torch.tensor([0.5, 1.0, 2.0])
        program = torch.onnx.export(
            model,
            (torch.randn(4, 3), w),
            dynamic_shapes=({0: "rows"}, None),
            dynamo=True,
            verbose=False,
        )
        for rows in (4, 7):
            x = torch.arange(rows * 3.0).reshape(rows, 3).sin()
            torch.testing.assert_close(
                list(program(x, w)), list(model(x, w)), atol=1e-2, rtol=1e-2
            )


if __name__ == "__main__":
    common_utils.run_tests()
