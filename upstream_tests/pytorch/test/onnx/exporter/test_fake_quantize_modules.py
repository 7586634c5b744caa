# Owner(s): ["module: onnx"]
"""A model that is prepared for QAT exports, with its observers off."""

from __future__ import annotations

import torch
from torch.ao import quantization
from torch.testing._internal import common_utils


def prepared(version):
    torch.manual_seed(0)
    model = torch.nn.Sequential(
        quantization.QuantStub(), torch.nn.Conv2d(3, 4, 3), torch.nn.ReLU()
    )
    model.qconfig = quantization.get_default_qat_qconfig("x86", version=version)
    quantization.prepare_qat(model, inplace=True)
    model(torch.randn(2, 3, 8, 8))
    return model.eval()


def export(model):
    return torch.onnx.export(
        model,
        (torch.randn(2, 3, 8, 8),),
        dynamic_shapes=({0: "batch"},),
        dynamo=True,
        verbose=False,
    )


@common_utils.instantiate_parametrized_tests
class FakeQuantizeModulesTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    @common_utils.parametrize("version", [0, 1])
    def test_another_batch(self, version):
        model = prepared(version).apply(quantization.disable_observer)
        # ONNX Runtime would round the bias if the convolution's output were quantized
        model[1].activation_post_process.disable_fake_quant()
        program = export(model)
        operators = [node.op_type for node in program.model.graph]
        self.assertEqual(operators.count("DequantizeLinear"), 2)
        x = torch.randn(5, 3, 8, 8)
        torch.testing.assert_close(program(x)[0], model(x), rtol=0, atol=1e-3)

    def test_an_observer_that_is_on_is_named(self):
        with self.assertRaisesRegex(torch.onnx.OnnxExporterError, "disable_observer"):
            export(prepared(0))


if __name__ == "__main__":
    common_utils.run_tests()
