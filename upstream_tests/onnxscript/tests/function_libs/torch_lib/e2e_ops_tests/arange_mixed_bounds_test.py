# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_arange_from_a_size_to_a_float(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return torch.arange(x.shape[0], 8.5), torch.arange(0.5, x.shape[0])

        program = torch.onnx.export(
            Model().eval(),
            (torch.ones(3),),
            dynamic_shapes=({0: "length"},),
            dynamo=True,
            verbose=False,
        )
        inputs = (torch.ones(5),)
        torch.testing.assert_close(program(*inputs), Model()(*inputs), rtol=1e-4, atol=1e-4)


if __name__ == "__main__":
    unittest.main()
