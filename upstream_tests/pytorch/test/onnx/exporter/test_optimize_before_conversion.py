# Owner(s): ["module: onnx"]
"""The optimizer adds no operator of a later opset than the requested one."""

from __future__ import annotations

import onnx

import torch
from torch.testing._internal import common_utils


class Model(torch.nn.Module):
    def __init__(self, function) -> None:
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


def export(function, x, opset_version, **options):
    return torch.onnx.export(
        Model(function).eval(),
        (x,),
        opset_version=opset_version,
        dynamo=True,
        verbose=False,
        **options,
    )


class OptimizeBeforeConversionTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_slices_that_the_optimizer_fuses_into_a_split(self):
        def halves(x):
            return x[:, 0:2] * x[:, 2:4]

        x = torch.randn(3, 4)
        program = export(halves, x, 17)
        onnx.checker.check_model(program.model_proto, full_check=True)
        self.assertEqual(program.model.opset_imports[""], 17)
        self.assertEqual(program(x)[0], halves(x))

    def test_what_the_optimizer_removes_need_not_be_converted(self):
        def masked(x):
            return x * torch.bitwise_not(torch.arange(4))

        x = torch.randn(3, 4)
        program = export(masked, x, 17)
        self.assertEqual(program.model.opset_imports[""], 17)
        self.assertEqual(program(x)[0], masked(x))


if __name__ == "__main__":
    common_utils.run_tests()
