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


class Call(torch.nn.Module):
    def __init__(self, function) -> None:
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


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
        mended = Call(
            lambda x: torch.cond(x.sum() > 0, lambda x: x + 0, lambda x: -x, (x,))
        )
        self.assert_same(mended, Branch())

    def assert_same(self, mended, model):
        program = self.export(mended)
        for x in (self.x.abs(), -self.x.abs()):
            self.assertEqual(program(x)[0], model(x))

    def test_a_loop_is_no_branch(self):
        def repeated(x):
            for _ in range(int((x > 0).sum())):
                x = x * 2
            return x

        def mended(x):
            count = (x > 0).sum()
            start = (torch.zeros_like(count), x)
            return torch.while_loop(
                lambda i, x: i < count, lambda i, x: (i + 1, x * 2), start
            )[1]

        message = self.short_error_of(Call(repeated))
        self.assertRegex(message, "(?s)for _ in range.*loop over range.*while_loop")
        self.assert_same(Call(mended), repeated)

    def test_a_comparison_of_whole_tensors(self):
        model = Call(lambda x: x + 1 if torch.equal(x, x.abs()) else -x)
        self.assertRegex(self.short_error_of(model), r"(?s)torch.equal.*\(a == b\).all")
        sides = (lambda x: x + 1, lambda x: -x)
        mended = Call(lambda x: torch.cond((x == x.abs()).all(), *sides, (x,)))
        self.assert_same(mended, model)

    def test_a_branch_inside_torch_is_not_blamed_on_the_caller(self):
        model = Call(lambda x: torch.nn.functional.gaussian_nll_loss(x, x, x.exp()))
        message = self.short_error_of(model)
        self.assertRegex(
            message, r"(?s)PyTorch's code.*x.exp\(\).*functional.py.*var < 0"
        )
        self.assertNotIn("torch.cond", message)


if __name__ == "__main__":
    common_utils.run_tests()
