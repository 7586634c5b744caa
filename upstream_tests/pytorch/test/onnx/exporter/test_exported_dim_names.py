# Owner(s): ["module: onnx"]
"""The names of the Dims given to torch.export reach the graph."""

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


@common_utils.instantiate_parametrized_tests
class ExportedDimNamesTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    @common_utils.parametrize("strict", [False, True])
    def test_plain_and_derived_dims(self, strict):
        class Join(torch.nn.Module):
            def forward(self, x, y):
                return torch.cat([x, y])

        n = Dim("n")
        args = (torch.randn(3), torch.randn(6))
        exported = torch.export.export(
            Join(), args, dynamic_shapes=({0: n}, {0: 2 * n}), strict=strict
        )
        program, _ = export(exported)
        self.assertEqual(shapes(program.model.graph.inputs), {"x": ["n"], "y": ["2*n"]})
        args = (torch.randn(4), torch.randn(8))
        self.assertEqual(program(*args)[0], Join()(*args))


if __name__ == "__main__":
    common_utils.run_tests()
