# Owner(s): ["module: onnx"]
"""The tensors of an object among the arguments become inputs."""

from __future__ import annotations

import dataclasses

import torch
from torch.testing._internal import common_utils


@dataclasses.dataclass
class Layer:
    keys: torch.Tensor | None = None
    is_filled: bool = False

    def update(self, new):
        self.keys = torch.cat([self.keys, new], 1) if self.is_filled else new
        self.is_filled = True
        return self.keys


class Cache:
    def __init__(self, *layers):
        self.layers, self.scale = list(layers), 0.5
        self.last = layers[-1]


class Step(torch.nn.Module):
    def forward(self, x, cache):
        for layer in cache.layers:
            x = x + layer.update(x).sum(1, keepdim=True) * cache.scale
        return x + cache.last.keys.mean(), cache


def filled(*pasts):
    return Cache(*(Layer(past, is_filled=True) for past in pasts))


def export(model, cache, **options):
    args = (torch.randn(2, 3), cache)
    return torch.onnx.export(model.eval(), args, dynamo=True, verbose=False, **options)


class ObjectArgumentsTest(common_utils.TestCase):
    def test_tensors_are_separate_inputs_and_the_example_is_left_alone(self):
        model, past = Step(), torch.randn(2, 5)
        example, names = filled(past, past), ["x", "first", "cache_layers_1_keys"]
        program = export(
            model,
            example,
            input_names=names[:2],
            dynamic_axes={name: {1: f"{name}_length"} for name in names},
        )
        self.assertEqual([value.name for value in program.model.graph.inputs], names)
        self.assertIs(example.last.keys, past)
        self.assertNotIn("forward", vars(model))
        x, *pasts = (torch.randn(2, length) for length in (4, 7, 2))
        y, cache = model(x, filled(*pasts))
        expected = (y, *(layer.keys for layer in cache.layers))
        self.assertEqual(program(x, *pasts), expected)

    def test_empty_object_may_be_filled(self):
        x = torch.randn(2, 3)
        y, cache = Step()(x, Cache(Layer()))
        self.assertEqual(export(Step(), Cache(Layer()))(x), (y, cache.last.keys))

    def test_keywords_in_a_dict_of_another_class_are_no_object(self):
        class Keywords(dict):
            pass

        model, x = torch.nn.Tanh().eval(), torch.randn(2)
        for call in ({"args": (Keywords(input=x),)}, {"kwargs": Keywords(input=x)}):
            program = torch.onnx.export(model, **call, dynamo=True, verbose=False)
            self.assertEqual(program(x)[0], model(x))

    def test_python_state_is_refused_by_name(self):
        class Decay(Step):
            def forward(self, x, cache):
                cache.scale /= 2
                return super().forward(x, cache)

        with self.assertRaisesRegex(
            torch.onnx.OnnxExporterError, "changes cache.scale"
        ):
            export(Decay(), filled(torch.randn(2, 5)))


if __name__ == "__main__":
    common_utils.run_tests()
