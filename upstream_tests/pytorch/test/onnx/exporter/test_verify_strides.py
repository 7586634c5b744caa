# Owner(s): ["module: onnx"]
"""Verification runs a graph whose kernels give other strides than in the trace."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch.onnx._internal.exporter import _verification
from torch.testing._internal import common_utils


class Attention(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.bias = torch.nn.Parameter(torch.randn(1, 4, 5, 5))

    def forward(self, x):
        q = x.view(2, 5, 4, 8).transpose(1, 2)
        out = F.scaled_dot_product_attention(q, q, q, self.bias)
        return out.transpose(1, 2).reshape(2, 5, 32), out.reshape(-1, 40)


def export(model, *args, **options):
    return torch.onnx.export(model.eval(), args, dynamo=True, verbose=False, **options)


class VerifyStridesTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def assert_verifies(self, program, **options):
        infos = _verification.verify_onnx_program(program, **options)
        self.assertLess(max(info.max_abs_diff for info in infos), 1e-4)
        return infos

    def test_attention_with_a_learned_mask(self):
        self.assert_verifies(export(Attention(), torch.randn(2, 5, 32)))


if __name__ == "__main__":
    common_utils.run_tests()
