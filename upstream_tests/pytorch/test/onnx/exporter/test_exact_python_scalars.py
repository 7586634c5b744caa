# Owner(s): ["module: onnx"]
"""A Python scalar reaches the graph with all its digits."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Apply(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, args):
        return self.function(*args)


class ExactPythonScalarsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def assert_matches_eager(self, function, *args, **options):
        program = torch.onnx.export(
            Apply(function).eval(), (args,), dynamo=True, verbose=False, **options
        )
        torch.testing.assert_close(program(args), function(*args), rtol=1e-14, atol=0)
        return program

    def test_float64(self):
        def function(x):
            return (
                x * 0.1,
                x * 1e-50,
                0.3 - x,
                x.add(x, alpha=0.1),
                x.clamp(min=0.1),
                x.masked_fill(x == 0.7, 1e300),
                torch.where(x > 0.1, x, 0.2),
                torch.full_like(x, 0.1),
                torch.full((2,), 0.1, dtype=torch.float64),
                torch.full((2,), 16777217.0, dtype=torch.int64),
            )

        x = torch.tensor([0.0, 0.1, 0.7, -3.0], dtype=torch.float64)
        for optimize in (True, False):
            self.assert_matches_eager(function, x, optimize=optimize)

    def test_a_float32_model_gains_no_double(self):
        program = self.assert_matches_eager(
            lambda x: (x.clamp(min=0.1), torch.full_like(x, 0.1)),
            torch.randn(3),
            optimize=False,
        )
        tensors = [
            node.attributes["value"].value
            for node in program.model.graph
            if node.op_type == "Constant"
        ]
        self.assertEqual({tensor.dtype.name for tensor in tensors}, {"FLOAT"})


if __name__ == "__main__":
    common_utils.run_tests()
