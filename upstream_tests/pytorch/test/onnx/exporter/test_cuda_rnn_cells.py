# Owner(s): ["module: onnx"]
"""LSTMCell and GRUCell export from CUDA. Fake tensors stand in for a GPU."""

from __future__ import annotations

import unittest

import torch
from torch._subclasses import fake_tensor
from torch.testing._internal import common_utils


class WeightsAsInputs(torch.nn.Module):
    def __init__(self, layer) -> None:
        super().__init__()
        self.call = lambda args, weights: torch.func.functional_call(
            layer, weights, args
        )

    def forward(self, weights, x, state):
        return self.call((x, tuple(state) if len(state) == 2 else state[0]), weights)


@common_utils.instantiate_parametrized_tests
class CudaRNNCellsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def assert_matches_eager(self, layer, states):
        def make_inputs(batch, device="cpu"):
            def like(*shape):
                return torch.randn(shape, device=device)

            weights = {name: like(*w.shape) for name, w in layer.named_parameters()}
            return weights, like(batch, 6), [like(batch, 4) for _ in range(states)]

        with fake_tensor.FakeTensorMode():
            example = make_inputs(2, "cuda")
        model, batch = WeightsAsInputs(layer).eval(), {0: "batch"}
        program = torch.onnx.export(
            model,
            example,
            dynamic_shapes=(dict.fromkeys(example[0]), batch, [batch] * states),
            dynamo=True,
            verbose=False,
        )
        for size in (1, 2, 5):
            inputs = make_inputs(size)
            expected = torch.utils._pytree.tree_leaves(model(*inputs))
            torch.testing.assert_close(list(program(*inputs)), expected)

    def test_lstm_cell(self):
        self.assert_matches_eager(torch.nn.LSTMCell(6, 4), 2)

    @unittest.skipIf(torch.__version__ < "2.15", "The fake kernel needs a bias")
    def test_lstm_cell_without_bias(self):
        self.assert_matches_eager(torch.nn.LSTMCell(6, 4, bias=False), 2)

    @unittest.skipIf(torch.__version__ < "2.15", "The kernel has no fake form")
    @common_utils.parametrize("bias", [True, False])
    def test_gru_cell(self, bias):
        self.assert_matches_eager(torch.nn.GRUCell(6, 4, bias), 1)


if __name__ == "__main__":
    common_utils.run_tests()
