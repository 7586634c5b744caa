# Owner(s): ["module: onnx"]
"""dynamic_axes names the axes of outputs."""

from __future__ import annotations

import warnings

import torch
from torch.testing._internal import common_utils


class Mixed(torch.nn.Module):
    def forward(self, x, flag, skipped=None, parts=None, *, count=1, y=None):
        if skipped is not None or not flag:
            return x
        return x * count + y, parts["a"] * 2, parts["b"][0].nonzero()


class Variadic(torch.nn.Module):
    def forward(self, *xs, **named):
        return xs[0] * named.get("gain", 1.0), xs[1].repeat(2, 1), named["z"] + 1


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


class OutputAxisNamesTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_dynamic_axes_name_the_axes_of_inputs_and_outputs(self):
        args, kwargs = mixed_call(2, 4, 5)
        program, _ = export(
            Mixed().eval(),
            args,
            kwargs=kwargs,
            input_names=["image", "a", "b", "y"],
            output_names=["sum", "double", "found"],
            dynamic_axes={
                "found": {-2: "hits"},
                "b": {-1: "columns"},
                "sum": {0: "batch"},
                "y": {0: "batch"},
                "image": {0: "batch"},
            },
        )
        self.assertEqual(
            shapes([*program.model.graph.inputs, *program.model.graph.outputs]),
            {
                "image": ["batch", 3],
                "y": ["batch", 3],
                "a": [4, 2],
                "b": [2, "columns"],
                "sum": ["batch", 3],
                "double": [4, 2],
                "found": ["hits", 2],
            },
        )
        args, kwargs = mixed_call(3, 4, 2)
        kwargs["count"] = 3
        self.assertEqual(program(*args, **kwargs), Mixed()(*args, **kwargs))

    def test_variadic_arguments_and_an_output_name_that_would_be_false(self):
        def call(n):
            args = (torch.randn(n, 3), torch.randn(n + 1, 3))
            return args, {"gain": 3.0, "z": torch.randn(n + 2)}

        args, kwargs = call(2)
        program, complaints = export(
            Variadic().eval(),
            args,
            kwargs=kwargs,
            input_names=["a", "b"],
            output_names=["scaled", "twice"],
            dynamic_axes={"z": [0], "b": {0: "m"}, "a": {0: "n"}, "twice": {0: "m"}},
        )
        self.assertEqual(len(complaints), 1)
        self.assertIn("'twice', since its size is 2*m", complaints[0])
        self.assertEqual(shapes(program.model.graph.outputs)["scaled"], ["n", 3])
        args, kwargs = call(5)
        self.assertEqual(program(*args, **kwargs), Variadic()(*args, **kwargs))

    def test_a_computed_output_axis_takes_the_name_of_an_equal_input_axis(self):
        class Append(torch.nn.Module):
            def forward(self, new, past, mask):
                return torch.cat([past, new]), mask.sum()

        program, complaints = export(
            Append().eval(),
            (torch.randn(2), torch.randn(3), torch.randn(5)),
            output_names=["present"],
            dynamic_axes={
                "new": [0],
                "past": [0],
                "mask": {0: "total"},
                "present": {0: "total"},
            },
        )
        self.assertEqual(complaints, [])
        self.assertEqual(shapes(program.model.graph.outputs)["present"], ["total"])

    def test_an_axis_or_an_output_that_does_not_exist_is_a_warning(self):
        model = torch.nn.Flatten(0).eval()
        axes = {"x": {0: "n"}, "flat": {0: "total", 1: "length"}, "extra": [0]}
        program, complaints = export(
            model,
            (torch.randn(2, 3),),
            input_names=["x"],
            output_names=["flat", "extra"],
            dynamic_axes=axes,
        )
        self.assertRegex(
            "".join(complaints), r"Axis 1 of dynamic_axes\['flat'.*'extra'"
        )
        self.assertEqual(shapes(program.model.graph.outputs), {"flat": ["total"]})
        x = torch.randn(5, 3)
        self.assertEqual(program(x)[0], model(x))


if __name__ == "__main__":
    common_utils.run_tests()
