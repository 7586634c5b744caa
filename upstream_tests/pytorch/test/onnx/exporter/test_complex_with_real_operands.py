# Owner(s): ["module: onnx"]
"""Real tensors can be joined with complex ones."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class ComplexWithRealOperandsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_cat_and_stack(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                z = torch.complex(x, x * 2)
                joined = torch.cat([z, x]), torch.stack([x, z], -1)
                return [torch.view_as_real(y) for y in joined]

        model = Model().eval()
        program = torch.onnx.export(
            model,
            (torch.randn(3, 2),),
            dynamic_shapes=({0: "rows"},),
            dynamo=True,
            verbose=False,
        )
        for x in (torch.randn(3, 2), torch.randn(2, 2)):
            torch.testing.assert_close(list(program(x)), model(x))


if __name__ == "__main__":
    common_utils.run_tests()
