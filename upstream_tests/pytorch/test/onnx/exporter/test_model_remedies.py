# Owner(s): ["module: onnx"]
"""A failure that lies in the model's code gets a short error with its remedy."""

from __future__ import annotations

import dataclasses

from onnxscript import opset18 as op

import torch
from torch.testing._internal import common_utils


@torch.library.custom_op("model_remedies_test::negate", mutates_args=())
def negate(x: torch.Tensor) -> torch.Tensor:
    return -x


@torch.library.custom_op("model_remedies_test::double", mutates_args=())
def double(x: torch.Tensor) -> torch.Tensor:
    return 2 * x


for custom_op in (negate, double):
    custom_op.register_fake(lambda x: torch.empty_like(x))


class CustomOperators(torch.nn.Module):
    def forward(self, x):
        return negate(double(negate(x)))


class Branch(torch.nn.Module):
    def forward(self, x):
        if x.sum().item() > 0:
            return x
        return -x


class ModelRemediesTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def setUp(self):
        super().setUp()
        self.x = torch.randn(3)

    def export(self, model, **options):
        return torch.onnx.export(
            model.eval(), (self.x,), dynamo=True, verbose=False, **options
        )

    def short_error_of(self, model) -> str:
        with self.assertRaises(torch.onnx.OnnxExporterError) as raised:
            self.export(model)
        message = str(raised.exception)
        self.assertLessEqual(len(message.splitlines()), 8)
        return message

    def test_unknown_output_class_is_named_and_can_be_registered(self):
        @dataclasses.dataclass(eq=False)
        class State:
            value: torch.Tensor

        class Model(torch.nn.Module):
            def forward(self, x):
                return x + 1, State(x * 2)

        self.assertRegex(self.short_error_of(Model()), "(?s)State.*register_dataclass")
        torch.export.register_dataclass(State, serialized_type_name="test.State")
        self.assertEqual(self.export(Model())(self.x)[1], self.x * 2)

    def test_every_missing_operator_is_named_and_can_be_translated(self):
        message = self.short_error_of(CustomOperators())
        for name in ("negate", "double"):
            line = f"found for torch.ops.model_remedies_test.{name}.default"
            self.assertEqual(message.count(line), 1)
        table = {
            torch.ops.model_remedies_test.negate.default: lambda x: op.Neg(x),
            torch.ops.model_remedies_test.double.default: lambda x: op.Add(x, x),
        }
        program = self.export(CustomOperators(), custom_translation_table=table)
        self.assertEqual(program(self.x)[0], self.x * 2)

    def test_data_dependent_branch_is_located(self):
        message = self.short_error_of(Branch())
        self.assertIn("if x.sum().item() > 0:", message)
        self.assertIn("torch.cond", message)


if __name__ == "__main__":
    common_utils.run_tests()
