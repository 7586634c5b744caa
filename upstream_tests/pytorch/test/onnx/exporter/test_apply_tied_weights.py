# Owner(s): ["module: onnx"]
"""apply_weights finds a weight under each of its names."""

from __future__ import annotations

import os
import tempfile

import torch
from torch.testing._internal import common_utils


class Foldable(torch.nn.Module):
    """Has weights that the optimizer fuses, transposes, merges, drops or half folds."""

    def __init__(self) -> None:
        super().__init__()
        self.conv = torch.nn.Conv1d(3, 3, 1)
        self.batch_norm = torch.nn.BatchNorm1d(3)
        self.linear = torch.nn.Linear(4, 4)
        self.norms = torch.nn.Sequential(torch.nn.LayerNorm(4), torch.nn.LayerNorm(4))
        self.gain = torch.nn.Parameter(torch.tensor(1.0))
        self.shift = torch.nn.Parameter(torch.randn(4))
        self.register_buffer("table", torch.randn(4), persistent=False)

    def forward(self, x):
        x = self.norms(self.linear(self.batch_norm(self.conv(x)))) * self.gain
        x = (x + self.shift) * self.shift.exp() + self.table
        return x.reshape(-1, 12) * 3


class ApplyTiedWeightsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def setUp(self):
        super().setUp()
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = os.path.join(folder.name, "model.onnx")
        self.model, self.x = Foldable().eval(), torch.randn(2, 3, 4)

    def export(self, f=None, **options):
        return torch.onnx.export(
            self.model, (self.x,), f, dynamo=True, verbose=False, **options
        )

    def assert_matches_eager(self, actual):
        expected = self.model(self.x)
        self.assertEqual(torch.as_tensor(actual), expected, atol=1e-3, rtol=1e-3)

    def test_a_tied_weight_is_found_under_either_name(self):
        first, second = (torch.nn.Linear(4, 4, bias=False) for _ in range(2))
        second.weight = first.weight
        self.model = torch.nn.Sequential(first, second).eval()
        kept = self.export(export_params=False)
        for name in ("0.weight", "1.weight"):
            first.weight = second.weight = torch.nn.Parameter(torch.randn(4, 4))
            kept.apply_weights({name: first.weight})
            self.assert_matches_eager(kept(self.x)[0])


if __name__ == "__main__":
    common_utils.run_tests()
