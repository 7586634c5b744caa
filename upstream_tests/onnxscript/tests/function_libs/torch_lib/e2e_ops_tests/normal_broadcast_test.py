# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_normal_draws_for_each_element(self):
        class Model(torch.nn.Module):
            def forward(self, std):
                return torch.normal(0.0, std), torch.normal(std[:1], std)

        onnx_program = torch.onnx.export(
            Model().eval(), (torch.ones(4000),), dynamo=True, verbose=False
        )
        for sample in onnx_program(torch.ones(4000)):
            self.assertAlmostEqual(sample.std().item(), 1, delta=0.1)


if __name__ == "__main__":
    unittest.main()
