# Owner(s): ["module: onnx"]
"""The exporter names the in-place updates that an ONNX model cannot keep."""

from __future__ import annotations

import warnings

import torch
from torch.testing._internal import common_utils


class Stateful(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("total", torch.zeros(3))
        self.register_buffer("steps", torch.zeros(()), persistent=False)
        self.register_buffer("offset", torch.ones(3))

    def forward(self, x):
        self.total.add_(x)
        self.steps += 1
        return self.total / self.steps + self.offset


class UpdatesInputs(torch.nn.Module):
    def forward(self, x, hidden, returned):
        hidden.add_(x)
        return hidden * 2, returned.mul_(x)


class DroppedUpdatesTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def export(self, model, *args) -> str:
        """Check the first run against eager, and return the exporter's warnings."""
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            program = torch.onnx.export(model.eval(), args, dynamo=True, verbose=False)
        actual = program(*args)[0].clone()
        expected = model(*args)
        self.assertEqual(actual, expected[0] if type(expected) is tuple else expected)
        category = torch.onnx.errors.OnnxExporterWarning
        return "\n".join(str(w.message) for w in caught if w.category is category)

    def test_updated_buffers_are_named(self):
        message = self.export(Stateful(), torch.randn(3))
        self.assertIn("'total'", message)
        self.assertIn("'steps'", message)
        self.assertNotIn("'offset'", message)

    def test_updated_input_is_named_unless_it_is_returned(self):
        message = self.export(UpdatesInputs(), *(torch.randn(3) for _ in range(3)))
        self.assertIn("['hidden']", message)

    def test_no_warning_without_an_update(self):
        model = torch.nn.Sequential(torch.nn.BatchNorm1d(3), torch.nn.ReLU(True))
        self.assertEqual(self.export(model, torch.randn(2, 3)), "")


if __name__ == "__main__":
    common_utils.run_tests()
