# Owner(s): ["oncall: export"]
"""The hint spares a proof, and changes no answer of guard_or_false or guard_or_true."""

from __future__ import annotations

import torch
from torch.fx.experimental import _config, symbolic_shapes
from torch.testing._internal import common_utils


class Questions(torch.nn.Module):
    def forward(self, x):
        n = x.shape[0]
        # Proved, refuted, open and true in the example, open and false in it
        conditions = n <= 64, n > 64, n > 4, n % 4 == 1
        return [
            x + 2 * symbolic_shapes.guard_or_false(c) + symbolic_shapes.guard_or_true(c)
            for c in conditions
        ]


class GuardOrHintTest(common_utils.TestCase):
    def test_only_a_proof_overrides_the_default(self):
        with _config.patch(backed_size_oblivious=True):
            program = torch.export.export(
                Questions(),
                (torch.zeros(8),),
                dynamic_shapes=({0: torch.export.Dim("rows", max=64)},),
                strict=False,
            )
        for rows in (3, 9):
            results = program.module()(torch.zeros(rows))
            self.assertEqual([int(x[0]) for x in results], [3, 0, 1, 1])


if __name__ == "__main__":
    common_utils.run_tests()
