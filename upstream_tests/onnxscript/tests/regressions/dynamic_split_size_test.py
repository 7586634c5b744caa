# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""The optimizer leaves a SplitToSequence whose chunk size is not a constant."""

from __future__ import annotations

import unittest

import parameterized
import torch


class Pieces(torch.nn.Module):
    def __init__(self, split):
        super().__init__()
        self.split = split

    def forward(self, x):
        return [piece * 2 for piece in self.split(x)]


class DynamicSplitSizeTest(unittest.TestCase):
    @parameterized.parameterized.expand(
        [
            ("two_chunks", lambda x: x.chunk(2), (2, 5, 12)),
            ("three_chunks", lambda x: x.T.chunk(3, dim=-1), (3, 8, 12, 13)),
            ("computed_size", lambda x: x.split(x.shape[0] // 2), (2, 6, 12)),
        ]
    )
    def test_split_along_a_dynamic_axis_matches_eager(self, _, split, lengths):
        model = Pieces(split).eval()
        program = torch.onnx.export(
            model,
            (torch.randn(12, 3),),
            dynamic_shapes=({0: "length"},),
            dynamo=True,
            verbose=False,
        )
        for length in lengths:
            x = torch.randn(length, 3)
            torch.testing.assert_close(list(program(x)), model(x))


if __name__ == "__main__":
    unittest.main()
