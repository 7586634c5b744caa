# Owner(s): ["module: onnx"]
"""Type promotion must keep the attention layout that decomposition recorded."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch.testing._internal import common_utils


class Attention(torch.nn.Module):
    def __init__(self, mask: str, merge: str) -> None:
        super().__init__()
        self.mask = mask
        self.merge = merge
        self.bias = torch.nn.Parameter(torch.randn(1, 4, 5, 5))
        self.flat_bias = torch.nn.Parameter(torch.randn(100))
        self.register_buffer("fixed_bias", torch.randn(1, 4, 5, 5))

    def attend(self, x, mask):
        q = x.view(-1, 5, 4, 8).transpose(1, 2)
        out = F.scaled_dot_product_attention(q, q * 2.0, q * 3.0, mask)
        if self.merge == "transpose":
            return out.transpose(1, 2).reshape(-1, 5, 32)
        return out.reshape(-1, 40)

    def forward(self, x, given):
        if self.mask == "parameter":
            return self.attend(x, self.bias)
        if self.mask == "view":
            return self.attend(x, self.flat_bias.view(1, 4, 5, 5))
        if self.mask == "computed":
            return self.attend(x, self.bias * 2.0)
        if self.mask == "buffer":
            return self.attend(x, self.fixed_bias)
        return self.attend(x, given)


class AttentionInCond(Attention):
    def forward(self, x, given):
        def attend(x, given):
            return Attention.forward(self, x, given).sum(0)

        return torch.cond(x.sum() > 0, attend, lambda x, g: attend(-x, g), (x, given))


class LearnedMask(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attention = torch.nn.MultiheadAttention(32, 4)
        self.bias = torch.nn.Parameter(torch.randn(5, 5))

    def forward(self, x):
        return self.attention(x, x, x, attn_mask=self.bias, need_weights=False)[0]


MASKS = ["parameter", "view", "computed", "buffer", "input", "input_with_grad"]


@common_utils.instantiate_parametrized_tests
class AttentionLayoutTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def assert_matches_eager(self, program, model, *args):
        actual = program(*(arg.detach() for arg in args))[0]
        torch.testing.assert_close(actual, model(*args), atol=1e-4, rtol=1e-4)

    @common_utils.parametrize("mask", MASKS)
    @common_utils.parametrize("merge", ["transpose", "reshape"])
    def test_any_mask_then_reshape(self, mask, merge):
        model = Attention(mask, merge).eval()
        given = torch.randn(1, 4, 5, 5, requires_grad=mask == "input_with_grad")
        program = torch.onnx.export(
            model,
            (torch.randn(2, 5, 32), given),
            dynamic_shapes=({0: "batch"}, {}),
            dynamo=True,
            verbose=False,
        )
        for batch in (2, 1, 7):
            self.assert_matches_eager(program, model, torch.randn(batch, 5, 32), given)

    def test_computed_mask_at_opset_23(self):
        model = Attention("computed", "transpose").eval()
        args = (torch.randn(2, 5, 32), torch.randn(1, 4, 5, 5))
        program = torch.onnx.export(
            model, args, opset_version=23, dynamo=True, verbose=False
        )
        self.assert_matches_eager(program, model, *args)

    @common_utils.parametrize("merge", ["transpose", "reshape"])
    def test_computed_mask_in_both_branches_of_cond(self, merge):
        model = AttentionInCond("computed", merge).eval()
        x, given = torch.randn(2, 5, 32), torch.randn(1, 4, 5, 5)
        program = torch.onnx.export(model, (x, given), dynamo=True, verbose=False)
        for signed in (x, -x):
            self.assert_matches_eager(program, model, signed, given)

    @common_utils.parametrize("grad", [True, False])
    def test_multihead_attention_with_learned_mask(self, grad):
        model = LearnedMask().eval()
        x = torch.randn(5, 2, 32)
        with torch.set_grad_enabled(grad):
            program = torch.onnx.export(model, (x,), dynamo=True, verbose=False)
        self.assert_matches_eager(program, model, x)


if __name__ == "__main__":
    common_utils.run_tests()
