# Owner(s): ["module: onnx"]
"""A name in input_names that equals a keyword labels that argument."""

from __future__ import annotations

import onnxruntime

import torch
from torch.testing._internal import common_utils


class Model(torch.nn.Module):
    def forward(self, x, a=None, mask=None, pair=(0, 0), **rest):
        first, second = rest.values() if rest else (0, 0)
        return x + 2 * a + 3 * pair[0] + 5 * pair[1] + 7 * first + 11 * second


class KeywordInputNamesTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def check(self, args, kwargs, input_names, feeds, model=None):
        """Feed the graph by name and return the names of its inputs."""
        program = torch.onnx.export(
            model or Model().eval(),
            args,
            kwargs=kwargs,
            input_names=input_names,
            dynamo=True,
            verbose=False,
        )
        session = onnxruntime.InferenceSession(program.model_proto.SerializeToString())
        (actual,) = session.run(None, {k: v.numpy() for k, v in feeds.items()})
        self.assertEqual(torch.from_numpy(actual), Model()(*args, **kwargs))
        self.assertEqual(program(*args, **kwargs)[0], Model()(*args, **kwargs))
        return [value.name for value in session.get_inputs()]

    def test_keywords_in_another_order(self):
        x, a = torch.randn(3), torch.randn(3)
        kwargs = {"a": a, "x": x}
        self.assertEqual(self.check((), kwargs, ["x", "a"], kwargs), ["x", "a"])
        exported = torch.export.export(Model(), (), kwargs)
        self.check((), kwargs, ["x", "a"], kwargs, exported)

    def test_other_names_go_to_the_other_inputs_in_order(self):
        x, a, p, q = (torch.randn(3) for _ in range(4))
        self.check(
            (x,),
            {"pair": (p, q), "mask": None, "a": a},
            ["image", "a", "mask", "p", "q"],
            {"image": x, "a": a, "p": p, "q": q},
        )

    def test_inputs_without_a_name_keep_their_own(self):
        x, a = torch.randn(3), torch.randn(3)
        self.check((x,), {"a": a}, ["a"], {"x": x, "a": a})

    def test_the_model_sees_variadic_keywords_in_the_order_given(self):
        x, a, p, q = (torch.randn(3) for _ in range(4))
        kwargs = {"q": q, "p": p, "a": a, "x": x}
        self.check((), kwargs, ["x", "a", "p", "q"], kwargs)

    def test_a_tuple_of_dynamic_shapes_stays_with_its_arguments(self):
        kwargs = {"x": torch.randn(2, 3), "a": torch.randn(3)}
        program = torch.onnx.export(
            Model().eval(),
            kwargs=kwargs,
            input_names=["a", "x"],
            dynamic_shapes=({0: "n"}, None),
            dynamo=True,
            verbose=False,
        )
        inputs = [
            (value.name, str(value.shape)) for value in program.model.graph.inputs
        ]
        self.assertEqual(inputs, [("a", "[3]"), ("x", "[n,3]")])
        kwargs["x"] = torch.randn(5, 3)
        self.assertEqual(program(**kwargs)[0], Model()(**kwargs))


if __name__ == "__main__":
    common_utils.run_tests()
