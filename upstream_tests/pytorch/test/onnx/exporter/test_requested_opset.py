# Owner(s): ["module: onnx"]
"""The exported model is of the requested opset, or the export says why it cannot be."""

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

    @common_utils.parametrize("opset_version, ir_version", [(14, 7), (17, 8), (18, 10)])
    def test_label_and_ir_version_suit_the_opset(self, opset_version, ir_version):
        x = torch.randn(2, 4)
        program = export(torch.sin, x, opset_version)
        onnx.checker.check_model(program.model_proto, full_check=True)
        self.assertEqual(program.model.opset_imports[""], opset_version)
        self.assertEqual(program.model.ir_version, ir_version)
        self.assertEqual(program(x)[0], x.sin())

    @common_utils.parametrize("optimize", [True, False])
    def test_operator_that_the_opset_lacks_is_named(self, optimize):
        fold = torch.nn.Fold(output_size=(3, 3), kernel_size=2)
        with self.assertRaisesRegex(torch.onnx.OnnxExporterError, "=17.*Col2Im"):
            export(fold, torch.randn(1, 4, 4), 17, optimize=optimize)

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

    def test_unknown_opset_is_refused(self):
        with self.assertRaisesRegex(torch.onnx.OnnxExporterError, "knows the opsets"):
            export(torch.sin, torch.randn(2), onnx.defs.onnx_opset_version() + 1)


if __name__ == "__main__":
    common_utils.run_tests()
