# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_bernoulli_gives_one_with_the_given_probability(self):
        class Model(torch.nn.Module):
            def forward(self, p):
                return torch.bernoulli(p), torch.bernoulli(p)

        p = torch.tensor([[0.0], [1.0], [0.5]]).repeat(1, 200)
        onnx_program = torch.onnx.export(Model().eval(), (p,), dynamo=True, verbose=False)
        first, second = onnx_program(p)
        torch.testing.assert_close(first[:2], p[:2])
        self.assertFalse(torch.equal(first[2], second[2]))


if __name__ == "__main__":
    unittest.main()
