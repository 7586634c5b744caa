# Owner(s): ["module: onnx"]
"""Omitting the weights, or listing them as inputs, gives the right model."""

from __future__ import annotations

import os
import tempfile

import onnx
import onnxruntime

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


def retrain(model: torch.nn.Module) -> dict[str, torch.Tensor]:
    """Give the model new tensors, which an earlier export does not share."""
    state = {
        name: torch.rand_like(tensor) / 4 + 0.1
        for name, tensor in model.state_dict().items()
        if not name.endswith("num_batches_tracked")
    }
    model.load_state_dict(state, strict=False, assign=True)
    return state


@common_utils.instantiate_parametrized_tests
class ReplaceableWeightsTest(common_utils.TestCase):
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

    @common_utils.parametrize("export_params", [True, False])
    def test_every_weight_can_be_fed_by_name(self, export_params):
        self.export(
            self.path, export_params=export_params, keep_initializers_as_inputs=True
        )
        feeds = {"x": self.x, **retrain(self.model)}
        inputs = [value.name for value in onnx.load(self.path).graph.input]
        self.assertEqual(sorted(inputs), sorted(feeds))
        session = onnxruntime.InferenceSession(self.path)
        outputs = session.run(None, {k: v.numpy() for k, v in feeds.items()})
        self.assert_matches_eager(outputs[0])

    def test_omitted_weights_can_be_attached_by_name(self):
        program = self.export(self.path, export_params=False, external_data=False)
        self.assert_matches_eager(program(self.x)[0])
        proto = onnx.load(self.path)
        for name, tensor in retrain(self.model).items():
            initializer = onnx.numpy_helper.from_array(tensor.numpy(), name)
            proto.graph.initializer.append(initializer)
        onnx.checker.check_model(proto)
        session = onnxruntime.InferenceSession(proto.SerializeToString())
        self.assert_matches_eager(session.run(None, {"x": self.x.numpy()})[0])

    def test_saving_leaves_the_program_unchanged(self):
        program = self.export(keep_initializers_as_inputs=True)
        before = program.model_proto.SerializeToString()
        program.save(
            self.path, include_initializers=False, keep_initializers_as_inputs=True
        )
        self.assertTrue(program.model_proto.SerializeToString() == before)


if __name__ == "__main__":
    common_utils.run_tests()
