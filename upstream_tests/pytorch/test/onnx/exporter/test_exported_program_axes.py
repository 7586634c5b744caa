# Owner(s): ["module: onnx"]
"""Both options name the axes of an ExportedProgram."""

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
class ExportedProgramAxesTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    @common_utils.parametrize("strict", [False, True])
    def test_exported_program(self, strict):
        class Three(torch.nn.Module):
            def forward(self, flag, *xs):
                return [x + 1 for x in xs]

        n = Dim("n")
        exported = torch.export.export(
            Three(),
            (None, torch.randn(3), torch.randn(6), torch.randn(5)),
            dynamic_shapes=(None, ({0: n}, {0: 2 * n}, {0: Dim.DYNAMIC})),
            strict=strict,
        )
        # A program may come without them, and the names must not depend on them.
        exported.example_inputs = None
        for options in [
            {"dynamic_shapes": {"xs": (None, None, {0: "m"})}},
            {"dynamic_axes": {"xs_2": {0: "m"}}},
        ]:
            program, complaints = export(exported, **options)
            self.assertEqual(complaints, [])
            self.assertEqual(shapes(program.model.graph.inputs)["xs_2"], ["m"])
            args = (None, torch.randn(4), torch.randn(8), torch.randn(3))
            self.assertEqual(list(program(*args)), Three()(*args))

    def test_an_axis_that_the_exported_program_fixes_is_reported(self):
        exported = torch.export.export(torch.nn.ReLU(), (torch.randn(2, 3),))
        _, (complaint,) = export(exported, dynamic_axes={"input": [-1]})
        self.assertIn("Axis 1 of the input 'input", complaint)


if __name__ == "__main__":
    common_utils.run_tests()
