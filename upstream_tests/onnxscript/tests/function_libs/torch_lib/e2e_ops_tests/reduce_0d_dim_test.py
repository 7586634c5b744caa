# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_reductions_of_a_0d_tensor_along_a_dim(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return (
                    x.amax(0),
                    x.amin(-1, keepdim=True),
                    x.any(0),
                    x.all(-1, keepdim=True),
                    x.prod(0),
                    x.int().prod(0, keepdim=True),
                    *x.topk(1, 0),
                    torch.linalg.vector_norm(x, dim=0),
                    torch.linalg.vector_norm(x, 1, dim=-1, keepdim=True),
                )

        def make_inputs(n):
            return (torch.tensor(float(n)),)

        model = Model().eval()
        onnx_program = torch.onnx.export(model, make_inputs(-3), dynamo=True, verbose=False)
        torch.manual_seed(0)
        for n in (-3, 0, 2):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
