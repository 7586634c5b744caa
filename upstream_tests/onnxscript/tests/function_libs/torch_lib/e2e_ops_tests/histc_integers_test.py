# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_histc_counts_integers(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                ranges = (8, 0, 7), (30, -3, 18), (3, 2, 12), (5, 0, 0)
                return [torch.histc(x, *arguments) for arguments in ranges]

        torch.manual_seed(0)
        model = Model().eval()
        for dtype in (torch.int32, torch.int64):
            # The CPU has no kernel for integers
            onnx_program = torch.onnx.export(
                model,
                (torch.empty(5, 2, dtype=dtype, device="meta"),),
                dynamic_shapes=({0: torch.export.Dim.DYNAMIC},),
                dynamo=True,
                verbose=False,
            )
            for n in (5, 1, 0, 337):
                x = torch.randint(-5, 20, (n, 2), dtype=dtype)
                expected = [counts.to(dtype) for counts in model(x.double())]
                torch.testing.assert_close(list(onnx_program(x)), expected)


if __name__ == "__main__":
    unittest.main()
