# Owner(s): ["module: onnx"]
"""A custom operator without a translation exports through its body."""

from __future__ import annotations

from onnxscript import opset18 as op

import torch
from torch.testing._internal import common_utils


@torch.library.custom_op("custom_op_bodies::gate", mutates_args=())
def gate(x: torch.Tensor, scale: float = 2.0) -> torch.Tensor:
    result = x.sigmoid()
    result[:, 0].mul_(scale)
    return result


@torch.library.custom_op("custom_op_bodies::add_gate", mutates_args=("total",))
def add_gate(total: torch.Tensor, x: torch.Tensor) -> None:
    total.add_(gate(x))


@torch.library.custom_op("custom_op_bodies::in_numpy", mutates_args=())
def in_numpy(x: torch.Tensor) -> torch.Tensor:
    return torch.from_numpy(-x.numpy())


@torch.library.custom_op("custom_op_bodies::by_size", mutates_args=())
def by_size(x: torch.Tensor) -> torch.Tensor:
    return x * 2 if x.shape[0] > 4 else x + 1


by_size.register_fake(lambda x: torch.empty_like(x))
gate.register_fake(lambda x, scale=2.0: torch.empty_like(x))
in_numpy.register_fake(lambda x: torch.empty_like(x))


class Call(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


def export(function, **options):
    return torch.onnx.export(
        Call(function).eval(),
        (torch.randn(3, 4),),
        dynamic_shapes=({0: "batch"},),
        dynamo=True,
        verbose=False,
        **options,
    )


class CustomOpBodiesTest(common_utils.TestCase):
    def test_body_may_write_and_call_another_operator(self):
        def function(x):
            total = gate(x, 3.0)
            add_gate(total, x)
            return total

        x = torch.randn(5, 4)
        self.assertEqual(export(function)(x)[0], function(x))

    def test_exported_program_is_left_as_it_was(self):
        x = torch.randn(3, 4)
        captured = torch.export.export(Call(gate), (x,))
        program = torch.onnx.export(captured, dynamo=True, verbose=False)
        self.assertEqual(program(x)[0], gate(x))
        self.assertIn("custom_op_bodies.gate", str(captured.graph))

    def test_translation_wins(self):
        table = {torch.ops.custom_op_bodies.gate.default: lambda x: op.Neg(x)}
        x = torch.randn(5, 4)
        self.assertEqual(export(gate, custom_translation_table=table)(x)[0], -x)

    def test_body_that_cannot_be_traced_is_named(self):
        with self.assertRaisesRegex(torch.onnx.OnnxExporterError, "in_numpy"):
            export(lambda x: in_numpy(gate(x)))

    def test_body_that_branches_on_a_dynamic_size_is_refused(self):
        with self.assertRaisesRegex(torch.onnx.OnnxExporterError, "by_size"):
            export(by_size)


if __name__ == "__main__":
    common_utils.run_tests()
