# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_multinomial_samples_without_replacement(self):
        class Model(torch.nn.Module):
            def forward(self, weights):
                return weights.multinomial(3)

        weights = torch.tensor([6.0, 0.0, 3.0, 1.0]).repeat(4000, 1)
        onnx_program = torch.onnx.export(
            Model().eval(), (weights,), dynamo=True, verbose=False
        )
        (rows,) = onnx_program(weights)
        self.assertEqual(rows.sort().values.unique(dim=0).tolist(), [[0, 2, 3]])
        # The tolerance is seven standard deviations
        shares = rows[:, 0].bincount() / len(rows)
        torch.testing.assert_close(shares, weights[0] / 10, atol=0.055, rtol=0)


if __name__ == "__main__":
    unittest.main()
