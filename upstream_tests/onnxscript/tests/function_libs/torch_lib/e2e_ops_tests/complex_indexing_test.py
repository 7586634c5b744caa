# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_indexing_of_complex_tensors(self):
        class Model(torch.nn.Module):
            def forward(self, x, k):
                z = torch.view_as_complex(x)
                results = (
                    z[1],
                    z[..., -1],
                    z[:, k],
                    z[k, k],
                    z[x[..., 0] > 0],
                    z.index_select(-1, k),
                    *z.split(3, -1),
                    *z.split([1, 3], -1),
                    *z.unbind(-1),
                )
                return [torch.view_as_real(y) if y.is_complex() else y for y in results]

        def make_inputs(n):
            return torch.randn(n, 4, 2), torch.randint(4, (3,))

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(5), dynamic_shapes=({0: size}, None), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (5, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
