# Owner(s): ["module: onnx"]
"""The exported model is of the opset that it claims, or the export says why not."""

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
class RequestedOpsetTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_onnx_operator_newer_than_the_opset_is_named(self):
        def attend(x):
            return torch.onnx.ops.attention(x, x, x)[0]

        with self.assertRaisesRegex(torch.onnx.OnnxExporterError, "=18.*Attention"):
            export(attend, torch.randn(1, 2, 3, 4), 18)

    def test_an_opset_below_the_converter_gives_a_valid_later_one(self):
        x = torch.randn(2, 4)
        with self.assertWarnsRegex(UserWarning, "opset_version=10"):
            program = export(lambda x: x.cumsum(1), x, 10)
        onnx.checker.check_model(program.model_proto, full_check=True)
        self.assertEqual(program(x)[0], x.cumsum(1))

    @common_utils.parametrize("optimize", [True, False])
    def test_an_operator_that_the_opset_lacks_gives_a_valid_later_one(self, optimize):
        fold, x = torch.nn.Fold(output_size=(3, 3), kernel_size=2), torch.randn(1, 4, 4)
        with self.assertWarnsRegex(UserWarning, "=17, and is exported with opset 18"):
            program = export(fold, x, 17, optimize=optimize)
        onnx.checker.check_model(program.model_proto, full_check=True)
        self.assertEqual(program(x)[0], fold(x))


if __name__ == "__main__":
    common_utils.run_tests()
