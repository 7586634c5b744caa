# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch


class TorchLibe2eTest(unittest.TestCase):
    def test_integer_linspace_with_tensor_ends(self):
        class Model(torch.nn.Module):
            def forward(self, start, end):
                return [
                    torch.linspace(a, b, steps, dtype=dtype)
                    for a, b in ((start, end), (start, 7.5), (-2.5, end))
                    for steps, dtype in (
                        (1, torch.int64),
                        (5, torch.int64),
                        (17, torch.int32),
                        (6, None),
                    )
                ]

        def make_inputs(n):
            return torch.tensor(1.7 - n), torch.tensor(n * 3.3)

        model = Model().eval()
        onnx_program = torch.onnx.export(model, make_inputs(5), dynamo=True, verbose=False)
        torch.manual_seed(0)
        for n in (5, 1, 37):
            inputs = make_inputs(n)
            torch.testing.assert_close(onnx_program(*inputs), model(*inputs), equal_nan=True)


if __name__ == "__main__":
    unittest.main()
