# Owner(s): ["module: onnx"]
"""The tensors of a returned object become outputs."""

from __future__ import annotations

import dataclasses

import torch
from torch.onnx._internal.exporter import _capture_strategies
from torch.testing._internal import common_utils


@dataclasses.dataclass(frozen=True, slots=True)
class Layer:
    keys: torch.Tensor
    label: str = "layer"


class Cache:
    def __init__(self, x):
        self.layers = [Layer(x + 1), None, Layer(x * 2)]
        self.dtype = x.dtype
        self.owner = self


class Model(torch.nn.Module):
    def forward(self, x):
        return {"y": -x, "nothing": None, "cache": Cache(x)}


def export(model, **options):
    return torch.onnx.export(
        model.eval(),
        (torch.randn(3, 4),),
        dynamic_shapes=({0: "batch"},),
        dynamo=True,
        verbose=False,
        **options,
    )


class ObjectResultsTest(common_utils.TestCase):
    def test_tensors_are_named_outputs_and_nothing_stays_behind(self):
        model, x = Model(), torch.randn(5, 4)
        program = export(model, output_names=["y"])
        self.assertEqual(program(x), (-x, x + 1, x * 2))
        self.assertEqual(
            [value.name for value in program.model.graph.outputs],
            ["y", "output_cache_layers_0_keys", "output_cache_layers_2_keys"],
        )
        self.assertIsInstance(model(x)["cache"], Cache)
        self.assertNotIn(Cache, torch.utils._pytree.SUPPORTED_NODES)

    def test_a_count_stays_an_output_where_a_later_capture_has_a_number(self):
        class Counting(torch.nn.Module):
            def forward(self, x):
                return Layer(x * 2, x.shape[0])

        strategy = _capture_strategies.TorchExportNonStrictStrategy()
        for rows, shapes in ((3, ({0: torch.export.Dim.DYNAMIC},)), (1, None)):
            x = torch.randn(rows, 4)
            captured = strategy(Counting(), (x,), {}, shapes).exported_program
            program = torch.onnx.export(captured, dynamo=True, verbose=False)
            self.assertEqual(program(x), (x * 2, torch.tensor(rows)))

    def test_a_constant_is_named_too(self):
        class Constant(torch.nn.Module):
            def forward(self, x):
                return -x, Layer(torch.tensor([16]))

        program = export(Constant())
        self.assertEqual(program.model.graph.outputs[1].name, "output_1_keys")
        self.assertEqual(program(torch.randn(5, 4))[1], torch.tensor([16]))

    def test_hook_of_the_model_sees_the_object(self):
        model, x = Model(), torch.randn(5, 4)
        model.register_forward_hook(lambda _, args, out: out["cache"].layers[2].keys)
        self.assertEqual(export(model)(x), (x * 2,))

    def test_outputs_keep_their_order_if_unflatten_would_change_it(self):
        class Sorted(dict):
            pass

        class Returns(torch.nn.Module):
            def forward(self, x):
                return Sorted(b=-x, a=x * 3), Cache(x)

        torch.utils._pytree.register_pytree_node(
            Sorted,
            lambda items: (list(items.values()), list(items)),
            lambda values, keys: Sorted(sorted(zip(keys, values))),
        )
        self.addCleanup(torch.utils._pytree._deregister_pytree_node, Sorted)
        x = torch.randn(5, 4)
        self.assertEqual(export(Returns())(x), (-x, x * 3, x + 1, x * 2))

    def test_registration_wins(self):
        class Registered(Cache):
            pass

        class Returns(torch.nn.Module):
            def forward(self, x):
                return Registered(x)

        torch.utils._pytree.register_pytree_node(
            Registered, lambda cache: ([cache.layers[2].keys], None), lambda xs, _: xs
        )
        self.addCleanup(torch.utils._pytree._deregister_pytree_node, Registered)
        x = torch.randn(5, 4)
        self.assertEqual(export(Returns())(x), (x * 2,))


if __name__ == "__main__":
    common_utils.run_tests()
