# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_stable_sort_keeps_ties_in_order(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return *x.sort(stable=True), x.argsort(dim=0, descending=True, stable=True)

        onnx_program = torch.onnx.export(
            Model().eval(), (torch.randint(3, (20, 30)),), dynamo=True, verbose=False
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
