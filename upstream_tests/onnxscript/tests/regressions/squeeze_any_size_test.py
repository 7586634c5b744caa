# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""squeeze leaves an axis whose size is not 1."""

import unittest

import torch


class Static(torch.nn.Module):
    def forward(self, x):
        return x.squeeze(0) * 2, x.squeeze(1), x.squeeze(-1), x.squeeze((0, 2))


class SqueezeAnySizeTest(unittest.TestCase):
    def test_static_sizes(self):
        model, x = Static().eval(), torch.randn(3, 1, 4)
        program = torch.onnx.export(model, (x,), dynamo=True, verbose=False)
        torch.testing.assert_close(tuple(program(x)), model(x))
        self.assertNotIn("If", [node.op_type for node in program.model.graph])


if __name__ == "__main__":
    unittest.main()
