# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_any_of_no_elements_is_false(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x.any(), x.any(1), torch.ops.aten.any.dims(x)

        x = torch.tensor([[True, False, False], [False, False, False]])
        onnx_program = torch.onnx.export(
            Model().eval(),
            (x,),
            dynamic_shapes=({1: torch.export.Dim.DYNAMIC},),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)
        _testing.assert_onnx_program(onnx_program, args=(x[:, :0],))


if __name__ == "__main__":
    unittest.main()
