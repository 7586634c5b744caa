# Owner(s): ["module: onnx"]
"""A guard that a named Dim's range does not imply must not fail the capture."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch.export import Dim
from torch.testing._internal import common_utils


class Attention(torch.nn.Module):
    """Its broadcast mask and reshapes ask whether a size is 1."""

    def __init__(self) -> None:
        super().__init__()
        self.qkv = torch.nn.Linear(16, 48)

    def forward(self, x, mask):
        batch, tokens, _ = x.shape
        qkv = self.qkv(x).view(batch, tokens, 3, 2, 8)
        q, k, v = (t.transpose(1, 2) for t in qkv.unbind(2))
        mask = mask[:, None, None, :].expand(batch, 1, tokens, tokens)
        out = F.scaled_dot_product_attention(q, k, v, mask)
        return out.transpose(1, 2).reshape(batch, tokens, 16) + x[:1]


class WithMemory(Attention):
    def forward(self, x, mask, memory):
        return super().forward(x, mask) + memory[:, ::2]


def sample(batch, tokens):
    return torch.randn(batch, tokens, 16), torch.ones(batch, tokens, dtype=torch.bool)


class NamedDimsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def export(self, model, args, dynamic_shapes):
        program = torch.onnx.export(
            model, args, dynamic_shapes=dynamic_shapes, dynamo=True, verbose=False
        )
        self.assertEqual(program._capture_strategy, "TorchExportNonStrictStrategy")
        return program

    def test_first_strategy_keeps_names_and_is_right_at_size_one(self):
        model = Attention().eval()
        axes = {0: Dim("batch"), 1: Dim("tokens")}
        program = self.export(model, sample(2, 5), (axes, axes))
        for value in program.model.graph.inputs:
            self.assertEqual([str(d) for d in value.shape[:2]], ["batch", "tokens"])
        for sizes in [(2, 5), (1, 9), (3, 1), (1, 1)]:
            args = sample(*sizes)
            torch.testing.assert_close(program(*args)[0], model(*args))

    def test_bounds_and_derived_dims_hold(self):
        model = WithMemory().eval()
        batch, tokens = Dim("batch", max=8), Dim("tokens", min=3, max=64)
        axes = {0: batch, 1: tokens}
        program = self.export(
            model,
            (*sample(2, 5), torch.randn(2, 10, 16)),
            (axes, axes, {0: batch, 1: 2 * tokens}),
        )
        ranges = program.exported_program.range_constraints.values()
        self.assertEqual(sorted(int(r.upper) for r in ranges), [8, 64, 128])
        self.assertIn((3, 64), [(int(r.lower), int(r.upper)) for r in ranges])
        self.assertEqual(str(program.model.graph.inputs[2].shape[1]), "2*tokens")
        args = (*sample(1, 7), torch.randn(1, 14, 16))
        torch.testing.assert_close(program(*args)[0], model(*args))


if __name__ == "__main__":
    common_utils.run_tests()
