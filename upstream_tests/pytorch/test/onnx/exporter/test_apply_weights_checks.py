# Owner(s): ["module: onnx"]
"""apply_weights takes only tensors that fit the model."""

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


class Complex(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.phase = torch.nn.Parameter(torch.randn(4, dtype=torch.complex64))

    def forward(self, x):
        return x.unsqueeze(-1) * torch.view_as_real(self.phase)


def retrain(model: torch.nn.Module) -> dict[str, torch.Tensor]:
    """Give the model new tensors, which an earlier export does not share."""
    state = {
        name: torch.rand_like(tensor) / 4 + 0.1
        for name, tensor in model.state_dict().items()
        if not name.endswith("num_batches_tracked")
    }
    model.load_state_dict(state, strict=False, assign=True)
    return state


class ApplyWeightsChecksTest(common_utils.TestCase):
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

    def test_a_complex_weight_is_applied_as_pairs(self):
        self.model = Complex().eval()
        program = self.export(optimize=False)
        if len(program.model.graph.initializers["phase"].const_value.shape) == 1:
            self.skipTest("The exporter does not convert complex weights")
        program.apply_weights(retrain(self.model))
        self.assert_matches_eager(program(self.x)[0])

    def test_nothing_is_applied_if_a_weight_does_not_fit(self):
        program = self.export(optimize=False)
        for wrong in (torch.ones(1), torch.ones(4, dtype=torch.half)):
            with self.assertRaisesRegex(ValueError, "'shift' is FLOAT"):
                program.apply_weights({"linear.bias": torch.ones(4), "shift": wrong})
        self.assert_matches_eager(program(self.x)[0])


if __name__ == "__main__":
    common_utils.run_tests()
