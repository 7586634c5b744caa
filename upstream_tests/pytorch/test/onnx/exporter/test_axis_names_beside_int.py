# Owner(s): ["module: onnx"]
"""String axis names can be combined with a dynamic int argument."""

from __future__ import annotations

import warnings

import torch
from torch.export import Dim
from torch.testing._internal import common_utils


def export(model, args=(), **options):
    """Return the program and the warnings about its axis names."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        program = torch.onnx.export(model, args, dynamo=True, verbose=False, **options)
    return program, [str(w.message) for w in caught if "will not be" in str(w.message)]


def shapes(values):
    return {
        value.name: [dim if isinstance(dim, int) else dim.value for dim in value.shape]
        for value in values
    }


class Add(torch.nn.Module):
    def forward(self, x, y):
        return x + y


class AxisNamesBesideIntTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_both_are_dynamic(self):
        specs = ({0: "batch"}, Dim.DYNAMIC)
        program, _ = export(Add().eval(), (torch.randn(2, 3), 4), dynamic_shapes=specs)
        self.assertEqual(
            shapes(program.model.graph.inputs), {"x": ["batch", 3], "y": []}
        )
        x = torch.randn(5, 3)
        self.assertEqual(program(x, 7)[0], x + 7)


if __name__ == "__main__":
    common_utils.run_tests()
