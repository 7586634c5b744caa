# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""Indexing, narrowing, copying and repeating pick the elements that PyTorch picks."""

from __future__ import annotations

import unittest

import torch


class Apply(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, args):
        return self.function(*args)


class SelectedElementsTest(unittest.TestCase):
    def assert_matches_eager(self, function, *args, **options):
        program = torch.onnx.export(
            Apply(function).eval(), (args,), dynamo=True, verbose=False, **options
        )
        torch.testing.assert_close(program(args), function(*args))
        return program

    def test_a_mask_next_to_an_index(self):
        def function(x, rows, plane, index):
            return x[rows, index], x[plane, index], x[index, :, rows], x[rows], x[:, plane]

        rows, index = torch.tensor([True, False, True]), torch.tensor([2])
        self.assert_matches_eager(
            function, torch.randn(3, 3, 3), rows, torch.eye(3).bool(), index
        )

    def test_narrow_from_the_end(self):
        def function(x):
            return x.narrow(1, -2, 2) * 2, x.narrow(-1, -3, 1) * 2, x.narrow(0, 0, 1) * 2

        self.assert_matches_eager(function, torch.randn(2, 4))

    def test_copy_broadcasts(self):
        def function(x, row):
            return x.clone().copy_(row).sum(0), x.clone().copy_(3).sum(0)

        self.assert_matches_eager(function, torch.randn(3, 4), torch.randn(1, 4))

    def test_repeat_by_a_size(self):
        def function(x):
            return tuple(x.repeat_interleave(x.shape[0], dim) for dim in (0, 1))

        dynamic = (({0: torch.export.Dim.DYNAMIC},),)
        program = self.assert_matches_eager(
            function, torch.randn(3, 3), dynamic_shapes=dynamic
        )
        x = torch.randn(2, 3)
        torch.testing.assert_close(program((x,)), function(x))

    def test_source_of_another_size_or_dtype(self):
        def function(x, index, source):
            return (
                x.scatter(0, index, source),
                x.scatter_add(1, index, source),
                x.scatter_reduce(0, index, source, "amax", include_self=False),
                x.slice_scatter(source[:1, :3].double(), 0, 1, 2),
            )

        index = torch.tensor([[2, 0], [1, 2]])
        self.assert_matches_eager(function, torch.randn(3, 3), index, torch.randn(4, 5))


if __name__ == "__main__":
    unittest.main()
