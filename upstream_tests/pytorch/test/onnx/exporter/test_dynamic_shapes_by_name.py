# Owner(s): ["module: onnx"]
"""dynamic_shapes binds by name and structure."""

from __future__ import annotations

import collections
import inspect
import random
import warnings
from unittest import mock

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
class DynamicShapesByNameTest(common_utils.TestCase):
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
            ({"dynamic_shapes": {"flag": {0: "n"}}}, r"\['flag'\].* not a tensor"),
            ({"dynamic_shapes": {"skipped": {0: "n"}}}, "key 'skipped'"),
            ({"dynamic_shapes": {"parts": {"c": {0: "n"}}}}, "key 'c'"),
            ({"dynamic_shapes": {"y": ["n"]}}, r"\['y'\].* rank 2"),
            ({"dynamic_shapes": ({0: "n"},)}, "needs entries for"),
        ],
    )
    def test_what_fits_nothing_is_named(self, options, message):
        args, kwargs = mixed_call(2, 4, 5)
        with self.assertRaisesRegex(ValueError, message):
            export(Mixed().eval(), args, kwargs=kwargs, **options)

    def test_dynamic_shapes_name_the_axes_of_the_graph(self):
        args, kwargs = mixed_call(2, 4, 5)
        program, _ = export(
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
