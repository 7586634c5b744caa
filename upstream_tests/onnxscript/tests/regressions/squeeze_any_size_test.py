# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""squeeze leaves an axis whose size is not 1."""

import unittest

import torch


class Static(torch.nn.Module):
    def forward(self, x):
        return x.squeeze(0) * 2, x.squeeze(1), x.squeeze(-1), x.squeeze((0, 2))


class Dynamic(torch.nn.Module):
    def forward(self, x):
        return x.squeeze(0) * 2


class SqueezeAnySizeTest(unittest.TestCase):
    def test_static_sizes(self):
        model, x = Static().eval(), torch.randn(3, 1, 4)
        program = torch.onnx.export(model, (x,), dynamo=True, verbose=False)
        torch.testing.assert_close(tuple(program(x)), model(x))
        self.assertNotIn("If", [node.op_type for node in program.model.graph])

    def test_dynamic_size(self):
        model = Dynamic().eval()
        program = torch.onnx.export(
            model,
            (torch.randn(3, 4),),
            dynamic_shapes=({0: torch.export.Dim.DYNAMIC},),
            dynamo=True,
            verbose=False,
        )
        for size in (3, 5):
            x = torch.randn(size, 4)
            torch.testing.assert_close(program(x)[0], model(x))


if __name__ == "__main__":
    unittest.main()
