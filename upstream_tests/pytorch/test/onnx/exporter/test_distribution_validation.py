# Owner(s): ["module: onnx"]
"""A distribution that validates its arguments exports, and still validates in eager."""

from __future__ import annotations

import torch
from torch.onnx._internal.exporter import _testing
from torch.testing._internal import common_utils


class Policy(torch.nn.Module):
    def forward(self, scale):
        laplace = torch.distributions.Laplace(-scale, scale, validate_args=True)
        return laplace.log_prob(scale.sin())


class DistributionValidationTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_export_with_a_dynamic_batch(self):
        model, other = Policy().eval(), torch.rand(5, 3) + 1
        program = torch.onnx.export(
            model,
            (torch.rand(2, 3) + 1,),
            dynamic_shapes=({0: "batch"},),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(program)
        self.assertEqual(program(other)[0], model(other))
        with self.assertRaisesRegex(ValueError, "scale"):
            model(-other)


if __name__ == "__main__":
    common_utils.run_tests()
