# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""A norm takes a half input with float32 parameters."""

import unittest

import parameterized
import torch


class Norms(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.linear = torch.nn.Linear(6, 6)
        self.layer = torch.nn.LayerNorm(6)
        self.without_bias = torch.nn.LayerNorm(6, bias=False)
        self.instance = torch.nn.InstanceNorm1d(4, affine=True)
        for parameter in self.parameters():
            torch.nn.init.normal_(parameter)

    def forward(self, x):
        if x.dtype == torch.float32:
            x = self.linear(x)
        native, _, _ = torch.native_layer_norm(x, [6], self.layer.weight, None, 1e-5)
        return self.layer(x), self.without_bias(x), self.instance(x), native


class NormMixedDtypesTest(unittest.TestCase):
    @parameterized.parameterized.expand([("autocast", True), ("half_input", False)])
    def test_matches_eager(self, _, autocast):
        torch.manual_seed(0)
        model = Norms().eval()
        x = torch.randn(3, 4, 6, dtype=torch.float32 if autocast else torch.float16)
        with torch.autocast("cpu", dtype=torch.float16, enabled=autocast):
            expected = model(x)
            program = torch.onnx.export(model, (x,), dynamo=True, verbose=False)
        torch.testing.assert_close(tuple(program(x)), expected, atol=1e-2, rtol=1e-2)


if __name__ == "__main__":
    unittest.main()
