# Owner(s): ["module: onnx"]
"""Verification leaves the model, its inputs and the exported weights alone."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch.onnx._internal.exporter import _verification
from torch.testing._internal import common_utils


class Stateful(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.inner = torch.nn.Module()
        self.inner.register_buffer("total", torch.zeros(3))

    def forward(self, x):
        self.inner.total.add_(x.mul_(2))
        return x + self.inner.total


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


@common_utils.instantiate_parametrized_tests
class VerifySideEffectsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def assert_verifies(self, program, **options):
        infos = _verification.verify_onnx_program(program, **options)
        self.assertLess(max(info.max_abs_diff for info in infos), 1e-4)
        return infos

    @common_utils.parametrize("intermediates", [True, False])
    def test_state_and_inputs_are_left_alone(self, intermediates):
        model, x = Stateful(), torch.ones(3)
        program = export(model, x, verify=True)
        self.assert_verifies(program, compare_intermediates=intermediates)
        self.assertEqual(x, torch.ones(3))
        self.assertEqual(model.inner.total, torch.zeros(3))
        self.assertEqual(program(x)[0], Stateful()(x))

    def test_attention_with_a_learned_mask(self):
        self.assert_verifies(export(Attention(), torch.randn(2, 5, 32)))


if __name__ == "__main__":
    common_utils.run_tests()
