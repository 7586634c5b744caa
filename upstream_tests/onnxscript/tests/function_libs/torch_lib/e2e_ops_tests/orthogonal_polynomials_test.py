# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_orthogonal_polynomials(self):
        class Model(torch.nn.Module):
            def forward(self, x, degrees):
                names = [name for name in dir(torch.special) if "_polynomial_" in name]
                results = [getattr(torch.special, name)(x, degrees) for name in names]
                return *results, torch.special.legendre_polynomial_p(x, 3)

        def make_inputs(n):
            x = torch.cat([torch.tensor([-1.0, 0.0, 1.0]), torch.randn(n)]).double()
            return x[:, None], torch.arange(-1, 9)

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
