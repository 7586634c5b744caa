# Owner(s): ["module: onnx"]
"""Examples that share memory still give independent graph inputs."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Nested(torch.nn.Module):
    def forward(self, x, pair, *, y):
        return x - 2 * pair[0] + 3 * pair[1] - 5 * y


class Mutating(torch.nn.Module):
    def forward(self, x, y):
        return x.add_(1) * y


class Holding(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.weight = torch.nn.Parameter(torch.randn(3))
        self.register_buffer("shift", torch.randn(3))
        self.table = torch.randn(3)

    def forward(self, x, y, z):
        return x * self.weight + y * self.shift + z * self.table


def export(model, args, **options):
    return torch.onnx.export(model.eval(), args, dynamo=True, verbose=False, **options)


class AliasedExamplesTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_one_tensor_for_all_inputs(self):
        example = torch.randn(3, 2)
        shapes = torch.export.ShapesCollection()
        shapes[example] = {0: torch.export.Dim("rows")}
        for rows, dynamic_shapes in [(3, None), (5, shapes)]:
            program = export(
                Nested(),
                (example, [example, example]),
                kwargs={"y": example},
                dynamic_shapes=dynamic_shapes,
            )
            x, a, b, y = torch.randn(4, rows, 2)
            self.assertEqual(program(x, [a, b], y=y)[0], Nested()(x, [a, b], y=y))

    def test_each_use_of_a_tensor_has_its_own_dynamic_axes(self):
        class Outer(torch.nn.Module):
            def forward(self, x, y):
                return x @ y.T

        example = torch.randn(3, 2)
        program = export(Outer(), (example, example), dynamic_shapes=({0: "n"}, None))
        x, y = torch.randn(5, 2), torch.randn(3, 2)
        self.assertEqual(program(x, y)[0], x @ y.T)

    def test_a_write_to_one_input_does_not_reach_its_view(self):
        example = torch.randn(3)
        program = export(Mutating(), (example, example[:]))
        x, y = torch.randn(3), torch.randn(3)
        self.assertEqual(program(x, y)[0], (x + 1) * y)

    def test_tensors_of_the_model_as_examples(self):
        model = Holding()
        program = export(model, (model.weight, model.shift, model.table))
        args = torch.randn(3, 3).unbind()
        self.assertEqual(program(*args)[0], model(*args))


if __name__ == "__main__":
    common_utils.run_tests()
