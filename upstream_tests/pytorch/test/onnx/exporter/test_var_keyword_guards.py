# Owner(s): ["module: onnx"]
"""A dynamic input may reach the model through **kwargs."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Masked(torch.nn.Module):
    def forward(self, x, **kwargs):
        return x * kwargs["mask"]


class VarKeywordGuardsTest(common_utils.TestCase):
    def test_keyword_that_has_the_size_of_another_input(self):
        model, axes = Masked().eval(), {0: torch.export.Dim.DYNAMIC}
        exported = torch.export.export(
            model,
            (torch.randn(4),),
            {"mask": torch.randn(4)},
            dynamic_shapes={"x": axes, "mask": axes},
        )
        program = torch.onnx.export(exported, dynamo=True, verbose=False)
        x, mask = torch.randn(2, 7)
        self.assertEqual(program(x, mask=mask)[0], model(x, mask=mask))
        self.assertEqual(exported.module()(x, mask=mask), model(x, mask=mask))


if __name__ == "__main__":
    common_utils.run_tests()
