# Owner(s): ["module: onnx"]
"""A weight that the optimizer has folded is never replaced wrongly."""

from __future__ import annotations

import os
import tempfile

import onnx
import onnxruntime

import torch
from torch.onnx._internal.exporter import _core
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


class Unfoldable(torch.nn.Module):
    """Has weights that the optimizer leaves, though it changes their readers."""

    def __init__(self) -> None:
        super().__init__()
        self.shared = torch.nn.Linear(128, 128)
        self.batch_norm = torch.nn.BatchNorm1d(3)
        self.branch = torch.nn.Parameter(torch.randn(128))

    def forward(self, x):
        x = self.batch_norm(self.shared(self.shared(x).tanh()))
        return torch.cond(
            x.sum() > 0, lambda t: t * self.branch, lambda t: t.sin(), (x,)
        )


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
class FoldedWeightsTest(common_utils.TestCase):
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

    def test_folded_weights_are_refused(self):
        program = self.export()
        state = self.model.state_dict()
        for name in (
            "conv.weight",
            "batch_norm.running_var",
            "linear.weight",
            "norms.0.weight",
            "norms.1.weight",
            "gain",
            "shift",
        ):
            with self.assertRaisesRegex(ValueError, f"'{name}' cannot be replaced"):
                program.apply_weights(
                    {"linear.bias": torch.ones(4), name: state[name] + 1}
                )
        with self.assertRaisesRegex(ValueError, "cannot be replaced"):
            program.save(self.path, include_initializers=False)
        self.assert_matches_eager(program(self.x)[0])

    @common_utils.parametrize("converted", [True, False])
    def test_apply_weights_that_the_optimizer_left(self, converted):
        self.model, self.x = Unfoldable().eval(), torch.randn(2, 3, 128)
        retrain(self.model)
        if converted:
            program = self.export()
        else:
            # Without opset conversion, the optimizer meets functions and dead nodes
            exported = torch.export.export(self.model, (self.x,))
            model = _core.exported_program_to_ir(exported)
            program = torch.onnx.ONNXProgram(model, exported)
            program.optimize()
        program(self.x)
        program.apply_weights(retrain(self.model))
        for wrong in (torch.ones(1), torch.ones(128, dtype=torch.half)):
            with self.assertRaisesRegex(ValueError, "'branch' is FLOAT"):
                program.apply_weights({"branch": wrong})
        self.assert_matches_eager(program(self.x)[0])

    def test_a_tied_weight_is_found_under_either_name(self):
        first, second = (torch.nn.Linear(4, 4, bias=False) for _ in range(2))
        second.weight = first.weight
        self.model = torch.nn.Sequential(first, second).eval()
        kept, folded = self.export(export_params=False), self.export()
        for name in ("0.weight", "1.weight"):
            first.weight = second.weight = torch.nn.Parameter(torch.randn(4, 4))
            kept.apply_weights({name: first.weight})
            self.assert_matches_eager(kept(self.x)[0])
            with self.assertRaisesRegex(ValueError, "cannot be replaced"):
                folded.apply_weights({name: first.weight})

    def test_the_exported_values_can_be_applied_until_they_change(self):
        program = self.export()
        program.apply_weights(self.model.state_dict())
        self.assert_matches_eager(program(self.x)[0])
        self.model.conv.weight.data.add_(1)
        with self.assertRaisesRegex(ValueError, "'conv.weight' cannot be replaced"):
            program.apply_weights(self.model.state_dict())

    def test_only_the_replaceable_weights_are_listed_as_inputs(self):
        with self.assertWarnsRegex(UserWarning, "cannot be replaced"):
            self.export().save(self.path, keep_initializers_as_inputs=True)
        inputs = [value.name for value in onnx.load(self.path).graph.input]
        self.assertIn("linear.bias", inputs)
        self.assertNotIn("conv.weight", inputs)
        session = onnxruntime.InferenceSession(self.path)
        self.assert_matches_eager(session.run(None, {"x": self.x.numpy()})[0])


if __name__ == "__main__":
    common_utils.run_tests()
