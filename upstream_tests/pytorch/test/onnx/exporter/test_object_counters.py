# Owner(s): ["module: onnx"]
"""An int that the model changes in an object is an input and an output."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Window:
    def __init__(self, seen, keys):
        self.seen, self.size, self.keys = seen, 3, keys


class Step(torch.nn.Module):
    def forward(self, window, x):
        positions = torch.arange(x.shape[0]) + window.seen
        window.seen += x.shape[0]
        window.keys = torch.cat([window.keys, x * positions])[-window.size :]
        return window


class ObjectCountersTest(common_utils.TestCase):
    def check(self, lengths, **options):
        example = (Window(5, torch.randn(3)), torch.randn(2))
        program = torch.onnx.export(
            Step().eval(), example, dynamo=True, verbose=False, **options
        )
        window = Window(0, torch.randn(3))
        state = (torch.tensor(0), window.keys)
        for length in lengths:
            x = torch.randn(length)
            state, window = program(*state, x), Step()(window, x)
            self.assertEqual(state, (torch.tensor(window.seen), window.keys))
        return [value.name for value in program.model.graph.inputs]

    def test_static_shapes(self):
        self.check((2, 2, 2))

    def test_names_and_axes_stay_with_their_tensors(self):
        names = self.check(
            (4, 1, 2), input_names=["past", "new"], dynamic_axes={"new": {0: "length"}}
        )
        self.assertEqual(names, ["window_seen", "past", "new"])

    def test_counter_may_be_declared(self):
        shapes = ({"seen": "seen", "keys": None}, {0: "length"})
        self.check((4, 1, 2), dynamic_shapes=shapes)


if __name__ == "__main__":
    common_utils.run_tests()
