# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_lu_and_lu_unpack(self):
        class Model(torch.nn.Module):
            def forward(self, a):
                return *torch.linalg.lu(a), *torch.lu_unpack(
                    *torch.linalg.lu_factor(a.mT), unpack_data=False
                )

        def make_inputs(n):
            return (torch.randn(2, n, 4),)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model, make_inputs(5), dynamic_shapes=({1: size},), dynamo=True, verbose=False
        )
        torch.manual_seed(0)
        for n in (5, 4, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(
                onnx_program(*inputs), model(*inputs), equal_nan=True, atol=1e-4, rtol=1e-4
            )


if __name__ == "__main__":
    unittest.main()
