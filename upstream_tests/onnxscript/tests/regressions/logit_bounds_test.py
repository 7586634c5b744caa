# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""logit keeps NaN, and applies bounds that cross as PyTorch does."""

from __future__ import annotations

import unittest

import torch


class Logit(torch.nn.Module):
    def forward(self, x):
        return x.logit(0.2), x.logit(0.6)


class LogitBoundsTest(unittest.TestCase):
    def test_bounds(self):
        model, x = Logit().eval(), torch.tensor([0.1, 0.5, 0.9, torch.nan])
        program = torch.onnx.export(model, (x,), dynamo=True)
        torch.testing.assert_close(program(x), model(x), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
