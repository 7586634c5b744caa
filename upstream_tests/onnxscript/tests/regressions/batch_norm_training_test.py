# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""batch_norm in training mode normalizes by the statistics of the batch."""

from __future__ import annotations

import unittest

import parameterized
import torch
from torch.nn import functional


class Apply(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, args):
        return self.function(*args)


class BatchNormTrainingTest(unittest.TestCase):
    def assert_matches_eager(self, function, *args, **options):
        program = torch.onnx.export(
            Apply(function).eval(), (args,), dynamo=True, verbose=False, **options
        )
        torch.testing.assert_close(program(args), function(*args), rtol=1e-4, atol=1e-4)
        return program

    @parameterized.parameterized.expand([((4, 3),), ((2, 3, 5),)])
    def test_result_and_updated_statistics(self, shape):
        def function(x, weight):
            mean, var = weight + 1, weight + 2
            trained = functional.batch_norm(x, mean, var, weight, training=True, momentum=0.25)
            return trained, mean * 2, var * 2, functional.batch_norm(x, mean, var, weight)

        self.assert_matches_eager(function, torch.randn(shape) + 3, torch.rand(3))


if __name__ == "__main__":
    unittest.main()
