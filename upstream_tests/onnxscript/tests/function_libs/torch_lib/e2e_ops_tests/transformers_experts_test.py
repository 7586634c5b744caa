# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_grouped_mm_fallback_of_transformers(self):
        try:
            __import__("transformers.integrations.moe")
            multiply = torch.ops.transformers.grouped_mm_fallback
        except (ImportError, AttributeError):
            self.skipTest("Needs a release of transformers that has the operator")

        class Model(torch.nn.Module):
            def forward(self, rows, matrices, offs):
                return multiply(rows, matrices, offs)

        def make_inputs(count, offs):
            return torch.randn(count, 4), torch.randn(3, 4, 5), torch.tensor(offs).int()

        onnx_program = torch.onnx.export(
            Model().eval(),
            make_inputs(6, [1, 4, 6]),
            dynamic_shapes=({0: torch.export.Dim.DYNAMIC}, {}, {}),
            dynamo=True,
            verbose=False,
        )
        for count, offs in ((9, [0, 9, 9]), (7, [2, 2, 5])):
            _testing.assert_onnx_program(onnx_program, args=make_inputs(count, offs))


if __name__ == "__main__":
    unittest.main()
