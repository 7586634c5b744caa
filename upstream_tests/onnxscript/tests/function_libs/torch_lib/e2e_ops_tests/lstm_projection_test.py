# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import parameterized
import torch


class TorchLibe2eTest(unittest.TestCase):
    @parameterized.parameterized.expand(
        [
            ("plain", {}),
            ("without_bias", {"bias": False, "num_layers": 2, "dropout": 0.5}),
            ("bidirectional", {"bidirectional": True, "num_layers": 2, "batch_first": True}),
        ]
    )
    def test_lstm_with_projections(self, _, options):
        model = torch.nn.LSTM(4, 6, proj_size=3, **options).eval()
        states = model.num_layers * (1 + model.bidirectional)
        x = torch.randn(2, 5, 4) if model.batch_first else torch.randn(5, 2, 4)
        inputs = (x, (torch.randn(states, 2, 3), torch.randn(states, 2, 6)))
        onnx_program = torch.onnx.export(model, inputs, dynamo=True, verbose=False)
        output, (h, c) = model(*inputs)
        torch.testing.assert_close(list(onnx_program(*inputs)), [output, h, c])


if __name__ == "__main__":
    unittest.main()
