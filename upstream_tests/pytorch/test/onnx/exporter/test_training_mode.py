# Owner(s): ["module: onnx"]
"""A model that was left in training mode is exported for inference."""

from __future__ import annotations

import copy

import torch
from torch.testing._internal import common_utils


def export(model, args, **options):
    return torch.onnx.export(model, args, dynamo=True, verbose=False, **options)


class Branching(torch.nn.Module):
    def forward(self, x):
        return x * 2 if self.training else x + 1


class Broken(torch.nn.Module):
    def forward(self, x):
        raise RuntimeError("broken")


def modes(model):
    return [module.training for module in model.modules()]


@common_utils.instantiate_parametrized_tests
class TrainingModeTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_the_inference_graph_is_exported_and_the_model_is_left_alone(self):
        model = torch.nn.Sequential(
            torch.nn.BatchNorm1d(3), Branching(), torch.nn.Dropout(), Branching().eval()
        )
        reference, before = copy.deepcopy(model).eval(), modes(model)
        with self.assertWarnsRegex(UserWarning, "training mode. Its inference graph"):
            program = export(model, (torch.randn(2, 3),), dynamic_shapes=({0: "n"},))
        x = torch.randn(5, 3)
        self.assertEqual(program(x)[0], reference(x))
        self.assertEqual(modes(model), before)
        self.assertEqual(model.state_dict(), reference.state_dict())

    def test_the_modes_are_restored_after_a_failure(self):
        model = torch.nn.Sequential(Branching().eval(), Broken())
        with self.assertRaises(torch.onnx.OnnxExporterError):
            export(model, (torch.randn(2),))
        self.assertEqual(modes(model), [True, False, True])

    @common_utils.parametrize("mode", ["TRAINING", "PRESERVE"])
    def test_other_options_export_the_model_as_it_is(self, mode):
        x, training = torch.randn(2), getattr(torch.onnx.TrainingMode, mode)
        self.assertEqual(export(Branching(), (x,), training=training)(x)[0], x * 2)

    def test_a_root_in_evaluation_mode_keeps_its_training_modules(self):
        model, x = torch.nn.Sequential(Branching()).eval(), torch.randn(2)
        model[0].train()
        self.assertEqual(export(model, (x,))(x)[0], x * 2)

    def test_a_module_that_refuses_eval(self):
        x = torch.randn(2)
        module = torch.export.export(torch.nn.ReLU(), (x,)).module()
        self.assertEqual(export(module, (x,))(x)[0], x.relu())


if __name__ == "__main__":
    common_utils.run_tests()
