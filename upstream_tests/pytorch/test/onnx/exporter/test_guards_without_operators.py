# Owner(s): ["module: onnx"]
"""A program may have guards and no operator."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Model(torch.nn.Module):
    def forward(self, x):
        return x if x.shape[0] % 4 else -x


class GuardsWithoutOperatorsTest(common_utils.TestCase):
    def test_program_with_a_guard_on_a_remainder(self):
        exported = torch.export.export(
            Model(), (torch.randn(6),), dynamic_shapes=({0: torch.export.Dim.AUTO},)
        )
        program = torch.onnx.export(exported, dynamo=True, verbose=False)
        x = torch.randn(9)
        self.assertEqual(program(x)[0], Model()(x))


if __name__ == "__main__":
    common_utils.run_tests()
