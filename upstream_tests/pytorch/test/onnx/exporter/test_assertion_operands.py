# Owner(s): ["module: onnx"]
"""What only an assertion uses needs no translation."""

from __future__ import annotations

import unittest

import torch
from torch.testing._internal import common_utils


class AssertionOperandsTest(common_utils.TestCase):
    def check(self, model):
        program = torch.onnx.export(
            model.eval(),
            (torch.rand(3, 4),),
            dynamic_shapes=({0: "batch"},),
            dynamo=True,
            verbose=False,
        )
        x = torch.rand(5, 4)
        self.assertEqual(program(x)[0], model(x))

    def test_checked_value_is_still_computed_for_its_other_uses(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                total = x.sum(1)
                torch._check_tensor_all(total >= 0)
                return total + 1

        self.check(Model())

    @unittest.skipIf(torch.__version__ < "2.15", "The validation is a branch there")
    def test_distribution_that_validates_its_arguments(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                normal = torch.distributions.Normal(x, x.exp(), validate_args=True)
                return normal.log_prob(x.tanh())

        self.check(Model())


if __name__ == "__main__":
    common_utils.run_tests()
