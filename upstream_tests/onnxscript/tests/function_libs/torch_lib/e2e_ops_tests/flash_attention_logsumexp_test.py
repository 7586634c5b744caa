# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import math
import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_cpu_flash_attention_returns_logsumexp(self):
        class Model(torch.nn.Module):
            def forward(self, x, mask):
                attend = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu
                return *attend(x, x, x, is_causal=True), attend(
                    x, x, x, attn_mask=mask, scale=0.3
                )[1]

        def make_inputs(n):
            mask = torch.randn(n, n)
            mask[0] = mask[1, 1] = -math.inf
            return torch.randn(2, 3, n, 4), mask

        model = Model().eval()
        onnx_program = torch.onnx.export(model, make_inputs(5), dynamo=True, verbose=False)
        torch.manual_seed(0)
        inputs = make_inputs(5)
        torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
