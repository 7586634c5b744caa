# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""Optional arguments change the exported result as they change the eager one."""

from __future__ import annotations

import unittest

import torch
from torch.nn import functional


class Apply(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, args):
        return self.function(*args)


class IgnoredArgumentsTest(unittest.TestCase):
    def assert_matches_eager(self, function, *args, **options):
        program = torch.onnx.export(
            Apply(function).eval(), (args,), dynamo=True, verbose=False, **options
        )
        torch.testing.assert_close(program(args), function(*args))
        return program

    def test_label_smoothing(self):
        def function(x, target, weight):
            return tuple(
                functional.cross_entropy(
                    x, target, w, reduction=reduction, label_smoothing=0.2
                )
                for reduction in ("none", "sum", "mean")
                for w in (None, weight)
            )

        target = torch.tensor([[0, 2], [-100, 1]])
        self.assert_matches_eager(function, torch.randn(2, 3, 2), target, torch.rand(3))

    def test_divisor_override(self):
        def function(x):
            return tuple(
                pool(x, kernel, stride, padding, ceil_mode, False, divisor_override=5)
                for pool in (functional.avg_pool2d, functional.avg_pool3d)
                for kernel, stride, padding in ((2, 2, 0), (3, 2, 1), (2, 3, 1))
                for ceil_mode in (False, True)
            )

        self.assert_matches_eager(function, torch.randn(2, 5, 6, 7))

    def test_scatter_mean(self):
        def function(x, index, source):
            return tuple(
                x.to(dtype).scatter_reduce(
                    0, index, source.to(dtype), "mean", include_self=include
                )
                for dtype in (torch.float32, torch.int64)
                for include in (True, False)
            )

        index, source = torch.tensor([0, 0, 2, 0]), torch.tensor([-1.0, -2.0, 4.0, -7.0])
        self.assert_matches_eager(function, torch.tensor([5.0, 6.0, 7.0]), index, source)

    def test_keepdim_without_dim(self):
        def function(x):
            return tuple(
                reduce(tensor, keepdim=keepdim)
                for reduce in (torch.argmax, torch.argmin, torch.linalg.vector_norm)
                for tensor in (x, x[0, 0])
                for keepdim in (True, False)
            )

        self.assert_matches_eager(function, torch.randn(2, 3))

    def test_dtype_applies_to_the_input(self):
        def function(x):
            return (
                x.mean(1, dtype=torch.float32),
                x.half().softmax(1, dtype=torch.float32).log(),
                x.log_softmax(1, dtype=torch.float32),
            )

        self.assert_matches_eager(function, torch.tensor([[1, 2], [0, 31]]))

    def test_multinomial_without_replacement(self):
        def function(weights):
            return weights.multinomial(3), weights[0].multinomial(1)

        weights = torch.tensor([6.0, 0.0, 3.0, 1.0]).repeat(4000, 1)
        program = torch.onnx.export(Apply(function).eval(), ((weights,),), dynamo=True)
        rows, single = program((weights,))
        self.assertEqual(single.shape, (1,))
        self.assertEqual(rows.sort().values.unique(dim=0).tolist(), [[0, 2, 3]])
        # The tolerance is seven standard deviations
        shares = rows[:, 0].bincount() / len(rows)
        torch.testing.assert_close(shares, weights[0] / 10, atol=0.055, rtol=0)


if __name__ == "__main__":
    unittest.main()
