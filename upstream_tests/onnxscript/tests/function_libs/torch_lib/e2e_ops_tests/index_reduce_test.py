# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_index_reduce(self):
        class Model(torch.nn.Module):
            def forward(self, x, index, source):
                return tuple(
                    x.index_reduce(0, index, source, reduce, include_self=include_self)
                    for reduce in ("prod", "mean", "amax", "amin")
                    for include_self in (False, True)
                )

        def make_inputs(n):
            return (
                torch.randn(6, 3),
                torch.randint(5, (n,)),
                torch.randint(-2, 3, (n, 3)).float(),
            )

        size = torch.export.Dim.DYNAMIC
        model = Model().eval()
        onnx_program = torch.onnx.export(
            model,
            make_inputs(5),
            dynamic_shapes=({}, {0: size}, {0: size}),
            dynamo=True,
            verbose=False,
        )
        torch.manual_seed(0)
        for n in (5, 1, 0, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
