# Owner(s): ["module: onnx"]
"""An axis name goes to the input that it was written for."""

from __future__ import annotations

import warnings

import torch
from torch.testing._internal import common_utils


class Mixed(torch.nn.Module):
    def forward(self, x, flag, skipped=None, parts=None, *, count=1, y=None):
        if skipped is not None or not flag:
            return x
        return x * count + y, parts["a"] * 2, parts["b"][0].nonzero()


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


def mixed_call(batch, rows, columns):
    parts = {"a": torch.randn(rows, 2), "b": (torch.randn(2, columns), None)}
    kwargs = {"y": torch.randn(batch, 3), "count": batch + 1, "parts": parts}
    return (torch.randn(batch, 3), True), kwargs


class AxisNamesByInputTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_names_past_constants_and_in_any_order(self):
        args, kwargs = mixed_call(2, 4, 5)
        specs = {
            "parts": {"b": ({1: "columns"}, None), "a": {0: "rows"}},
            "count": None,
            "y": {0: "batch"},
            "flag": None,
            "x": {0: "batch"},
        }
        program, complaints = export(
            Mixed().eval(), args, kwargs=kwargs, dynamic_shapes=specs
        )
        self.assertEqual(
            shapes(program.model.graph.inputs),
            {
                "x": ["batch", 3],
                "y": ["batch", 3],
                "parts_a": ["rows", 2],
                "parts_b_0": [2, "columns"],
            },
            msg=str(complaints),
        )
        args, kwargs = mixed_call(3, 7, 2)
        kwargs["count"] = 3
        self.assertEqual(program(*args, **kwargs), Mixed()(*args, **kwargs))


if __name__ == "__main__":
    common_utils.run_tests()
