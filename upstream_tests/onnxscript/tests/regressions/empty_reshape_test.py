# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""An empty tensor with a dynamic axis can be reshaped after optimization."""

from __future__ import annotations

import unittest

import torch


class Model(torch.nn.Module):
    def forward(self, x):
        return x.view(x.shape[0], 0, 6)


class EmptyReshapeTest(unittest.TestCase):
    def test_dynamic_size_next_to_a_zero(self):
        program = torch.onnx.export(
            Model().eval(),
            (torch.ones(4, 0, 2, 3),),
            dynamic_shapes=({0: torch.export.Dim.DYNAMIC},),
            dynamo=True,
            verbose=False,
        )
        for batch in (4, 7):
            self.assertEqual(program(torch.ones(batch, 0, 2, 3))[0].shape, (batch, 0, 6))


if __name__ == "__main__":
    unittest.main()
