# Owner(s): ["module: onnx"]
"""A dynamic input may reach the model through *args."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Model(torch.nn.Module):
    def forward(self, *args):
        return args[0].sin() if args[0].shape[0] % 4 else -args[0]


class VarPositionalGuardsTest(common_utils.TestCase):
    def test_program_with_a_guard_on_a_remainder(self):
        exported = torch.export.export(
            Model(), (torch.randn(6),), dynamic_shapes=(({0: torch.export.Dim.AUTO},),)
        )
        program = torch.onnx.export(exported, dynamo=True, verbose=False)
        x = torch.randn(9)
        self.assertEqual(program(x)[0], Model()(x))


if __name__ == "__main__":
    common_utils.run_tests()
