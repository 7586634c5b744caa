# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""bernoulli gives 1 with the probability that it is given."""

from __future__ import annotations

import unittest

import torch


class Apply(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, args):
        return self.function(*args)


class BernoulliProbabilityTest(unittest.TestCase):
    def test_certain_and_independent_draws(self):
        p = torch.tensor([[0.0], [1.0], [0.5]]).repeat(1, 200)
        model = Apply(lambda p: (torch.bernoulli(p), torch.bernoulli(p))).eval()
        first, second = torch.onnx.export(model, ((p,),), dynamo=True, verbose=False)((p,))
        torch.testing.assert_close(first[:2], p[:2])
        self.assertFalse(torch.equal(first[2], second[2]))

    def test_normal_draws_for_each_element(self):
        class Normal(torch.nn.Module):
            def forward(self, std):
                return torch.normal(0.0, std), torch.normal(std[:1], std)

        std = torch.ones(4000)
        program = torch.onnx.export(Normal().eval(), (std,), dynamo=True)
        for sample in program(std):
            self.assertAlmostEqual(sample.std().item(), 1, delta=0.1)


if __name__ == "__main__":
    unittest.main()
