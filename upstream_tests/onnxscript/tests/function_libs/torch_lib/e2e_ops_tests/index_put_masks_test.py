# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_index_put_with_a_mask_beside_other_indices(self):
        class Model(torch.nn.Module):
            def forward(self, x, values):
                columns, mixed, plane = x.clone(), x.clone(), x.clone()
                columns[:, x.sum((0, 2)) > 0] = values
                mixed[x[:, 0, 0] > 0, torch.tensor([1])] = values
                plane[:, x.sum(0) > 0] = x[:, :1, 0]
                masks = (x[:, 0, 0] > 0, torch.tensor([False, True, False]))
                return columns, mixed, plane, x.index_put(masks, values, accumulate=True)

        def make_inputs(n):
            # No element is selected at the size 2
            return torch.randn(n, 3, 4) - 9 * (n == 2), torch.randn(4)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(5), dynamic_shapes=({0: size}, {}), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (5, 2, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
