# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""hamming_window has PyTorch's coefficients."""

from __future__ import annotations

import unittest

import torch


class Apply(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, args):
        return self.function(*args)


class HammingWindowTest(unittest.TestCase):
    def assert_matches_eager(self, function, *args, **options):
        program = torch.onnx.export(
            Apply(function).eval(), (args,), dynamo=True, verbose=False, **options
        )
        torch.testing.assert_close(program(args), function(*args))
        return program

    def test_hamming_window(self):
        self.assert_matches_eager(lambda x: (x * torch.hamming_window(8),), torch.ones(8))


if __name__ == "__main__":
    unittest.main()
