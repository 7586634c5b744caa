# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_sdpa_takes_a_float32_mask_with_a_float16_query(self):
        class Model(torch.nn.Module):
            def forward(self, q, mask):
                return torch.nn.functional.scaled_dot_product_attention(q, q, q, mask)

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.randn(2, 2, 3, 8).half(), torch.rand(3, 3).tril(-1).log()),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program, atol=1e-2, rtol=1e-2)


if __name__ == "__main__":
    unittest.main()
