# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_scatter_from_a_source_larger_than_the_index(self):
        class Model(torch.nn.Module):
            def forward(self, x, index, source):
                return (
                    x.scatter(0, index, source),
                    x.scatter_add(1, index, source),
                    x.scatter_reduce(0, index, source, "amax", include_self=False),
                )

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.randn(3, 3), torch.tensor([[2, 0], [1, 2]]), torch.randn(4, 5)),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
