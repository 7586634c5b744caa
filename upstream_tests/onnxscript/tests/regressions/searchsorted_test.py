# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""torch.searchsorted matches eager."""

import unittest

import parameterized
import torch


class Search(torch.nn.Module):
    def forward(self, rows, x):
        edges = rows[0]
        order = torch.arange(edges.shape[0]).flip(0)
        return (
            torch.searchsorted(edges, x),
            torch.searchsorted(rows, x, right=True),
            torch.searchsorted(edges, x[0, 0], side="right", out_int32=True),
            torch.searchsorted(edges.flip(0), x, sorter=order),
            torch.searchsorted(edges.int(), x / 2),
            torch.searchsorted(edges.long(), 0.5),
            torch.searchsorted(edges.double(), 1),
        )


def make_inputs(length, count):
    # Few distinct values, so that there are ties
    rows = torch.randint(-3, 4, (2, length)).float().sort().values
    x = torch.randint(-4, 5, (2, count)).float()
    x[1, :3] = torch.tensor([torch.nan, torch.inf, -torch.inf])
    return rows, x


class SearchsortedTest(unittest.TestCase):
    @parameterized.parameterized.expand([("static", False), ("dynamic", True)])
    def test_matches_eager(self, _, dynamic):
        torch.manual_seed(0)
        model = Search().eval()
        axes = {1: torch.export.Dim.DYNAMIC} if dynamic else {}
        program = torch.onnx.export(
            model, make_inputs(8, 9), dynamic_shapes=(axes, axes), dynamo=True, verbose=False
        )
        for sizes in [(8, 9), (2, 4), (70, 30)] if dynamic else [(8, 9)]:
            inputs = make_inputs(*sizes)
            torch.testing.assert_close(tuple(program(*inputs)), model(*inputs))


if __name__ == "__main__":
    unittest.main()
