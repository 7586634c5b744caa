# Owner(s): ["oncall: export"]
"""With dynamic shapes, an elementwise result has the metadata that it has in eager."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch.testing._internal import common_utils


class Elementwise(torch.nn.Module):
    def __init__(self, layout):
        super().__init__()
        self.layout = layout
        self.norm = torch.nn.BatchNorm2d(3)

    def forward(self, x):
        if self.layout == "channels_last":
            x = x.contiguous(memory_format=torch.channels_last)
        elif self.layout == "transposed":
            x = x.mT
        written = x.sin()
        view = written[:, 0]
        written.add_(x).relu_()
        return (
            *(written, view * 1, F.hardswish(x), x.long().sqrt(), x.long() ** 0.5),
            *(x > 0, torch.where(x > 0, x, x.double()), torch.maximum(x, x[:1])),
            x.clone(memory_format=torch.channels_last),
            self.norm(x.contiguous()),
        )


@common_utils.instantiate_parametrized_tests
class ElementwiseInferenceTest(common_utils.TestCase):
    def export(self, model, x):
        shapes = ({0: torch.export.Dim("batch", min=2)},)
        return torch.export.export(model, (x,), dynamic_shapes=shapes, strict=False)

    @common_utils.parametrize("layout", ["contiguous", "channels_last", "transposed"])
    def test_results_are_those_of_eager(self, layout):
        model, x = Elementwise(layout).eval(), torch.randn(2, 3, 4, 5)
        program = self.export(model, x)
        for node, expected in zip(program.graph.output_node().args[0], model(x)):
            value = node.meta["val"]
            self.assertEqual(value.dtype, expected.dtype)
            self.assertEqual(value.shape[1:], expected.shape[1:])
            self.assertEqual(value.stride()[1:], expected.stride()[1:])
            self.assertIsInstance(value.shape[0], torch.SymInt)
        other = torch.randn(6, 3, 4, 5)
        self.assertEqual(program.run_decompositions().module()(other), model(other))

    def test_bad_operands_are_still_refused(self):
        with self.assertRaises(RuntimeError):
            self.export(torch.nn.BatchNorm2d(4).eval(), torch.randn(2, 3, 4, 5))
        with self.assertRaises(RuntimeError):
            self.export(torch.nn.Hardtanh(), torch.ones(2, 3, dtype=torch.bool))


if __name__ == "__main__":
    common_utils.run_tests()
