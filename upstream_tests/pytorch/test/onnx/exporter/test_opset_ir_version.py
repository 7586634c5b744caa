# Owner(s): ["module: onnx"]
"""A runtime that takes the opset of a model takes its IR version too."""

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


@common_utils.instantiate_parametrized_tests
class OpsetIrVersionTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    @common_utils.parametrize(
        "opset_version, ir_version", [(14, 7), (17, 8), (18, 8), (19, 9), (21, 10)]
    )
    def test_label_and_ir_version_suit_the_opset(self, opset_version, ir_version):
        x = torch.randn(2, 4)
        program = export(torch.sin, x, opset_version)
        onnx.checker.check_model(program.model_proto, full_check=True)
        self.assertEqual(program.model.opset_imports[""], opset_version)
        self.assertEqual(program.model.ir_version, ir_version)
        self.assertEqual(program(x)[0], x.sin())


if __name__ == "__main__":
    common_utils.run_tests()
