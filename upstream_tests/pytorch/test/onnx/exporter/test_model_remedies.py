# Owner(s): ["module: onnx"]
"""A failure that lies in the model's code gets a short error with its remedy."""

from __future__ import annotations

import dataclasses

import torch
from torch.testing._internal import common_utils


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
        self.assertLessEqual(len(message.splitlines()), 8, message)
        return message

    def test_unknown_output_class_is_named_and_can_be_registered(self):
        @dataclasses.dataclass(eq=False)
        class State:
            value: int

        class Model(torch.nn.Module):
            def forward(self, x):
                return x + 1, State(2)

        self.assertRegex(self.short_error_of(Model()), "(?s)State.*register_dataclass")
        torch.export.register_dataclass(State, serialized_type_name="test.State")
        self.assertEqual(self.export(Model())(self.x)[0], self.x + 1)

    def test_data_dependent_branch_is_located(self):
        message = self.short_error_of(Branch())
        self.assertIn("if x.sum().item() > 0:", message)
        self.assertIn("torch.cond", message)


if __name__ == "__main__":
    common_utils.run_tests()
