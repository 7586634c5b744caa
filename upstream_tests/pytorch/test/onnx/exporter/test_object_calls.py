# Owner(s): ["module: onnx"]
"""An ONNXProgram takes the objects that its model takes."""

from __future__ import annotations

import dataclasses

import torch
from torch.testing._internal import common_utils


@dataclasses.dataclass
class State:
    total: torch.Tensor
    steps: int = 2
    scale: float = 0.5


class Step(torch.nn.Module):
    def forward(self, x, state):
        state.steps += 1
        return (state.total + x) * state.scale + state.steps


class ObjectCallsTest(common_utils.TestCase):
    def test_object_gives_tensors_and_counters_and_keeps_its_constants(self):
        program = torch.onnx.export(
            Step().eval(),
            (torch.randn(3), State(torch.randn(3))),
            dynamic_shapes={"x": {0: "n"}, "state": {"total": {0: "n"}}},
            verify=True,
            dynamo=True,
            verbose=False,
        )
        x, total = torch.randn(5), torch.randn(5)
        expected = (Step()(x, State(total, 7)),)
        self.assertEqual(program(x, State(total, 7)), expected)
        self.assertEqual(program(state=State(total, 7), x=x), expected)
        with self.assertRaisesRegex(ValueError, "state.scale is 0.5"):
            program(x, State(total, scale=2.0))


if __name__ == "__main__":
    common_utils.run_tests()
