# Owner(s): ["module: onnx"]
"""dynamic_axes binds to the inputs by name."""

from __future__ import annotations

import collections
import warnings
from unittest import mock

import onnxruntime

import torch
from torch.onnx._internal.exporter import _core
from torch.testing._internal import common_utils


class Captured(Exception):
    pass


def reaching_capture(model, args, **options):
    """Return the model, args, kwargs and dynamic_shapes that export would capture."""
    with (
        mock.patch.object(_core, "export", side_effect=Captured) as export,
        mock.patch.object(_core._registration, "ONNXRegistry"),
    ):
        try:
            torch.onnx.export(model, args, dynamo=True, **options)
        except Captured:
            return *export.call_args.args, export.call_args.kwargs["dynamic_shapes"]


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


class Add(torch.nn.Module):
    def forward(self, x, y):
        return x + y


@common_utils.instantiate_parametrized_tests
class DynamicAxesByNameTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    @common_utils.parametrize(
        "input_names", [None, ["a", "b", "c"], ["a", "mask", "c"]]
    )
    def test_dynamic_axes_list_and_label_keywords_in_signature_order(self, input_names):
        class Encoder(torch.nn.Module):
            def forward(self, ids, mask=None, types=None):
                return ids + 2 * mask + 4 * types

        names = input_names or ["ids", "mask", "types"]
        # The arguments may be any sequence, and the keywords any mapping.
        program, _ = export(
            Encoder().eval(),
            [torch.randn(2)],
            kwargs=collections.UserDict(types=torch.randn(2), mask=torch.randn(2)),
            input_names=input_names,
            dynamic_axes={name: {0: "n"} for name in names},
        )
        session = onnxruntime.InferenceSession(program.model_proto.SerializeToString())
        self.assertEqual([value.name for value in session.get_inputs()], names)
        inputs = torch.randn(3, 5)
        (actual,) = session.run(None, dict(zip(names, inputs.numpy())))
        self.assertEqual(torch.from_numpy(actual), Encoder()(*inputs))

    def test_dynamic_axes_leave_out_and_name_a_keyword_that_fits_no_parameter(self):
        x, y = torch.randn(2, 3), torch.randn(2, 3)
        with self.assertWarnsRegex(UserWarning, r"\['types'\] will not be passed"):
            _, _, kwargs, _ = reaching_capture(
                Mixed().eval(),
                (x, True),
                kwargs={"types": x, "y": y},
                dynamic_axes={"y": [0]},
            )
        self.assertEqual(list(kwargs), ["y"])

    def test_keys_in_any_order_past_constants_and_skipped_arguments(self):
        args, kwargs = mixed_call(2, 4, 5)
        program, _ = export(
            Mixed().eval(),
            args,
            kwargs=kwargs,
            input_names=["image", "a"],
            dynamic_axes={
                "parts_b_0": {-1: "columns"},
                "y": {0: "n"},
                "image": {0: "n"},
            },
        )
        self.assertEqual(
            shapes(program.model.graph.inputs),
            {
                "image": ["n", 3],
                "a": [4, 2],
                "parts_b_0": [2, "columns"],
                "y": ["n", 3],
            },
        )
        args, kwargs = mixed_call(3, 4, 2)
        kwargs["count"] = 3
        self.assertEqual(program(*args, **kwargs), Mixed()(*args, **kwargs))

    def test_variadic_arguments_are_passed_on(self):
        def call(n):
            return (torch.randn(n, 3), torch.randn(2, 3)), {
                "gain": 3.0,
                "z": torch.randn(n),
            }

        args, kwargs = call(2)
        program, _ = export(
            Variadic().eval(), args, kwargs=kwargs, dynamic_axes={"z": [0], "xs_0": [0]}
        )
        args, kwargs = call(5)
        self.assertEqual(program(*args, **kwargs), Variadic()(*args, **kwargs))

    @common_utils.parametrize(
        "input_names, axes, dynamic, message",
        [
            (None, {"first": [0], "second": [1]}, [{0}, {1}], "position it is for 'y'"),
            (None, {"x": [0], "second": [1]}, [{0}, {1}], "position it is for 'y'"),
            (
                None,
                {"first": [0], "x": [1]},
                [{1}, set()],
                r"'first'\] will not be used",
            ),
            (["a"], {"first": [0]}, [set(), set()], r"'first'\] will not be used"),
            (None, {"x": [0], "y": [1], "out": [0]}, [{0}, {1}], r"'out'\] will not"),
            (["a", "b", "c"], {"c": [0], "b": [1]}, [set(), {1}], r"'c'\] will not"),
            (None, {"x": [1, -1, 2]}, [{1}, set()], r"Axis 2 of dynamic_axes\['x'"),
        ],
    )
    def test_what_fits_nothing_is_a_warning(self, input_names, axes, dynamic, message):
        args = (torch.randn(2, 3), torch.randn(2, 3))
        with self.assertWarnsRegex(UserWarning, message):
            _, _, _, specs = reaching_capture(
                Add().eval(), args, input_names=input_names, dynamic_axes=axes
            )
        specs = specs.values() if isinstance(specs, dict) else specs
        self.assertEqual([set(axes or ()) for axes in specs], dynamic)

    def test_a_key_that_names_an_output_too(self):
        args = (torch.randn(2, 3), torch.randn(3))
        program, _ = export(
            Add().eval(),
            args,
            input_names=["state"],
            output_names=["state"],
            dynamic_axes={"state": {0: "n"}},
        )
        self.assertEqual(str(program.model.graph.inputs[0].shape), "[n,3]")


if __name__ == "__main__":
    common_utils.run_tests()
