# Owner(s): ["module: onnx"]
"""dynamic_axes and dynamic_shapes bind by name and structure."""

from __future__ import annotations

import collections
import inspect
import random
import warnings
from unittest import mock

import onnxruntime

import torch
from torch.export import Dim
from torch.export.dynamic_shapes import _combine_args, _tree_map_with_path
from torch.onnx._internal.exporter import _core
from torch.testing._internal import common_utils
from torch.utils import _pytree


Pair = collections.namedtuple("Pair", ["first", "second"])
Parameter = inspect.Parameter


class RandomCall:
    """A random signature, a call of it, and a dynamic axis for some of its tensors."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.parameters, self.args, keywords = [], [], []
        by_position = True
        for kind in range(5):
            kind = type(Parameter.KEYWORD_ONLY)(kind)
            if kind == Parameter.VAR_POSITIONAL:
                if self.random.random() < 0.4:
                    self.parameters.append(Parameter("rest", kind))
                    self.args += self.values(2) if by_position else []
            elif kind == Parameter.VAR_KEYWORD:
                if self.random.random() < 0.4:
                    self.parameters.append(Parameter("extra", kind))
                    keywords += zip(["u", "v"], self.values(2))
            else:
                for value in self.values(3):
                    name = f"p{len(self.parameters)}"
                    self.parameters.append(Parameter(name, kind, default=None))
                    if kind == Parameter.POSITIONAL_ONLY:
                        self.args.append(value)
                        continue
                    by_position &= kind != Parameter.KEYWORD_ONLY
                    by_position &= self.random.random() < 0.6
                    if by_position:
                        self.args.append(value)
                    elif self.random.random() < 0.7:
                        keywords.append((name, value))
        self.args = tuple(self.args)
        self.kwargs = self.shuffled(keywords)
        if not self.kwargs and self.args and isinstance(self.args[-1], dict):
            # A dict in the last place would be taken for the keywords.
            self.args = (*self.args[:-1], None)

        def forward(*args, **kwargs):
            raise AssertionError("The model is not run")

        forward.__signature__ = inspect.Signature(self.parameters)
        self.model = torch.nn.Module().eval()
        self.model.forward = forward
        leaves = _pytree.tree_leaves((self.args, self.kwargs))
        self.tensors = [leaf for leaf in leaves if isinstance(leaf, torch.Tensor)]
        self.axes = {
            id(tensor): self.random.randrange(-tensor.dim(), tensor.dim())
            for tensor in self.tensors
            if self.random.random() < 0.6
        }

    def shuffled(self, items):
        items = list(items)
        return dict(self.random.sample(items, len(items)))

    def values(self, most, depth=0):
        return [self.value(depth) for _ in range(self.random.randint(0, most))]

    def value(self, depth):
        kind = self.random.randrange(10 if depth < 2 else 6)
        if kind < 4:
            return torch.empty([2] * self.random.randint(1, 3))
        if kind < 6:
            return self.random.choice([None, True, 3, 0.5, "text"])
        items = self.values(3, depth + 1)
        if kind == 6:
            return Pair(self.value(depth + 1), self.value(depth + 1))
        if kind == 7:
            return dict(zip(self.random.choice(["abc", range(3)]), items))
        return self.random.choice([list, tuple])(items)

    def spec(self, value):
        """Write the spec of a value, with dicts in any order."""
        if isinstance(value, dict):
            return self.shuffled((k, self.spec(v)) for k, v in value.items())
        if isinstance(value, (list, tuple)):
            return self.random.choice([list, tuple])(map(self.spec, value))
        if id(value) not in self.axes:
            return None
        return {self.axes[id(value)]: "name"}

    def options(self):
        """Yield the same request in each of the forms that export takes."""
        bound = _combine_args(self.model, self.args, self.kwargs)
        yield {"dynamic_shapes": self.spec(dict(bound))}
        yield {"dynamic_shapes": self.spec(list(bound.values()))}

        keywords = {id(value): name for name, value in self.kwargs.items()}
        names = {
            keywords.get(id(tensor), f"input{i}"): tensor
            for i, tensor in enumerate(self.tensors)
        }
        specs = self.shuffled(
            (name, self.spec(t)) for name, t in names.items() if id(t) in self.axes
        )

        def listed(tensors):
            """Name the tensors in order, but put the keywords anywhere."""
            ordered = [name for t in tensors for name in names if names[name] is t]
            input_names = [name for name in ordered if name not in self.kwargs]
            for name in sorted(names.keys() & self.kwargs.keys()):
                input_names.insert(self.random.randint(0, len(input_names)), name)
            return input_names

        yield {"input_names": listed(self.tensors), "dynamic_shapes": specs}
        input_names = listed(_pytree.tree_leaves(list(bound.values())))
        yield {"input_names": input_names, "dynamic_axes": specs}
        lists = {name: list(axes) for name, axes in specs.items()}
        yield {"input_names": input_names, "dynamic_axes": lists}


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


@common_utils.instantiate_parametrized_tests
class ShapeSpecsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_any_signature_is_called_as_given_with_the_requested_axes(self):
        def identities(args, kwargs):
            return [id(arg) for arg in args], {k: id(v) for k, v in kwargs.items()}

        def dynamic_axes(model, args, kwargs, dynamic_shapes):
            """Read the specs as torch.export does."""
            found = {}

            def visit(_, leaf, spec):
                if spec is not None:
                    found[id(leaf)] = spec

            if dynamic_shapes:
                bound = dict(_combine_args(model, args, kwargs))
                _tree_map_with_path(visit, bound, dynamic_shapes, tree_name="inputs")
            return found

        for seed in range(200):
            call = RandomCall(seed)
            expected = {
                id(tensor): {call.axes[id(tensor)] % tensor.dim(): Dim.DYNAMIC}
                for tensor in call.tensors
                if id(tensor) in call.axes
            }
            for options in call.options():
                context = f"seed {seed}: {options}"
                model, args, kwargs, dynamic_shapes = reaching_capture(
                    call.model, call.args, kwargs=call.kwargs, **options
                )
                given = identities(call.args, call.kwargs)
                self.assertTrue(identities(args, kwargs) == given, context)
                actual = dynamic_axes(model, args, kwargs, dynamic_shapes)
                self.assertTrue(actual == expected, context)

    @common_utils.parametrize(
        "options, message",
        [
            ({"dynamic_axes": {"z": [0]}}, "key 'z' of dynamic_axes"),
            ({"dynamic_axes": {"x": {2: "n"}}}, r"\['x'\] has the axis 2"),
            ({"dynamic_axes": {"x": [-3]}}, r"\['x'\] has the axis -3"),
            ({"dynamic_axes": {"x": [1, -1]}}, "axis 1 twice"),
            ({"dynamic_axes": {"flag": [0]}}, r"\['flag'\].* not a tensor"),
            ({"dynamic_shapes": {"skipped": {0: "n"}}}, "key 'skipped'"),
            ({"dynamic_shapes": {"parts": {"c": {0: "n"}}}}, r"keys \['c'\]"),
            ({"dynamic_shapes": {"y": ["n"]}}, r"\['y'\].* rank 2"),
            ({"dynamic_shapes": ({0: "n"},)}, "has 1 entries"),
            (
                {"input_names": ["a"], "dynamic_axes": {"a": [0], "x": [1]}},
                "contradicts",
            ),
        ],
    )
    def test_what_fits_nothing_is_named(self, options, message):
        args, kwargs = mixed_call(2, 4, 5)
        with self.assertRaisesRegex(ValueError, message):
            export(Mixed().eval(), args, kwargs=kwargs, **options)

    def test_dynamic_shapes_name_the_axes_of_the_graph(self):
        args, kwargs = mixed_call(2, 4, 5)
        program, complaints = export(
            Mixed().eval(),
            args,
            kwargs=kwargs,
            input_names=["image"],
            dynamic_shapes={
                "parts": {"b": ([None, Dim("columns")], None), "a": {-2: "rows"}},
                "count": Dim.DYNAMIC,
                "skipped": None,
                "y": {0: "batch"},
                "image": {0: "batch"},
            },
        )
        self.assertEqual(complaints, [])
        self.assertEqual(
            shapes(program.model.graph.inputs),
            {
                "image": ["batch", 3],
                "y": ["batch", 3],
                "count": [],
                "parts_a": ["rows", 2],
                "parts_b_0": [2, "columns"],
            },
        )
        args, kwargs = mixed_call(3, 7, 2)
        self.assertEqual(program(*args, **kwargs), Mixed()(*args, **kwargs))

    def test_dynamic_axes_name_the_axes_of_inputs_and_outputs(self):
        args, kwargs = mixed_call(2, 4, 5)
        program, complaints = export(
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
        self.assertEqual(complaints, [])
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
            self.assertEqual(
                shapes(program.model.graph.inputs),
                {"xs_0": ["n"], "xs_1": ["2*n"], "xs_2": ["m"]},
            )

    def test_an_axis_that_the_exported_program_fixes_is_reported(self):
        exported = torch.export.export(torch.nn.ReLU(), (torch.randn(2, 3),))
        _, (complaint,) = export(exported, dynamic_axes={"input": [-1]})
        self.assertIn("Axis 1 of the input 'input", complaint)

    def test_an_input_name_that_is_left_over_may_have_no_axes(self):
        *_, dynamic_shapes = reaching_capture(
            Mixed().eval(),
            (torch.randn(2, 3), True),
            input_names=["image", "switch"],
            dynamic_axes={"image": [0], "switch": None},
        )
        self.assertEqual(dynamic_shapes, {"x": {0: Dim.DYNAMIC}, "flag": None})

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

    def test_a_dynamic_int_under_its_input_name(self):
        x = torch.randn(2, 3)
        *_, dynamic_shapes = reaching_capture(
            Mixed().eval(),
            (x, True),
            kwargs={"count": 4, "y": x + 1},
            input_names=["image", "times", "shift"],
            dynamic_shapes={"shift": {0: "n"}, "times": Dim.DYNAMIC},
        )
        self.assertEqual(
            dynamic_shapes,
            {"x": None, "flag": None, "count": Dim.DYNAMIC, "y": {0: Dim.DYNAMIC}},
        )


if __name__ == "__main__":
    common_utils.run_tests()
