# Owner(s): ["module: onnx"]
"""The error names every operator that has no translation."""

from __future__ import annotations

from onnxscript import opset18 as op

import torch
from torch.testing._internal import common_utils


@torch.library.custom_op("missing_operators_test::negate", mutates_args=())
def negate(x: torch.Tensor) -> torch.Tensor:
    return torch.from_numpy(-x.numpy())


@torch.library.custom_op("missing_operators_test::double", mutates_args=())
def double(x: torch.Tensor) -> torch.Tensor:
    return torch.from_numpy(2 * x.numpy())


for custom_op in (negate, double):
    custom_op.register_fake(lambda x: torch.empty_like(x))


class CustomOperators(torch.nn.Module):
    def forward(self, x):
        return negate(double(negate(x)))


class MissingOperatorsTest(common_utils.TestCase):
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
        self.assertLessEqual(len(message.splitlines()), 8, message)
        return message

    def test_every_missing_operator_is_named_and_can_be_translated(self):
        message = self.short_error_of(CustomOperators())
        for name in ("negate", "double"):
            line = f"found for torch.ops.missing_operators_test.{name}.default"
            self.assertEqual(message.count(line), 1)
        table = {
            torch.ops.missing_operators_test.negate.default: lambda x: op.Neg(x),
            torch.ops.missing_operators_test.double.default: lambda x: op.Add(x, x),
        }
        program = self.export(CustomOperators(), custom_translation_table=table)
        self.assertEqual(program(self.x)[0], self.x * 2)


if __name__ == "__main__":
    common_utils.run_tests()
