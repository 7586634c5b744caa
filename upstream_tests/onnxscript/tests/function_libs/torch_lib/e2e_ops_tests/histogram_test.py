# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    @unittest.skipIf(torch.__version__ < "2.16", "torch.export cannot trace histogram")
    def test_histogram(self):
        class Model(torch.nn.Module):
            def forward(self, x, weight):
                return (
                    *torch.histogram(x, 4),
                    *torch.histogram(x * 0, 3),
                    *torch.histogram(x, 4, range=(-2.0, 2.0), weight=weight, density=True),
                    *torch.histogram(1 / x, 2, range=(-1.0, 0.5)),
                )

        def make_inputs(n):
            return torch.randint(-3, 4, (n, 4)).float(), torch.rand(n, 4)

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model,
            make_inputs(5),
            dynamic_shapes=({0: size}, {0: size}),
            dynamo=True,
            verbose=False,
        )
        torch.manual_seed(0)
        for n in (5, 1, 0, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
