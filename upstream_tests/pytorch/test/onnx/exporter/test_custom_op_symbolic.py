# Owner(s): ["module: onnx"]
"""What register_custom_op_symbolic registers is used, or named."""

from __future__ import annotations

import torch
from torch.onnx import symbolic_helper
from torch.testing._internal import common_utils


@torch.library.custom_op("test_custom_op_symbolic::leak", mutates_args=())
def leak(
    x: torch.Tensor, shift: torch.Tensor | None, slope: float = 0.25
) -> torch.Tensor:
    return torch.nn.functional.leaky_relu(x, slope).unsqueeze(0)


leak.register_fake(lambda x, shift, slope=0.25: x.new_empty(1, *x.shape))


@symbolic_helper.parse_args("v", "v", "f")
def leak_symbolic(g, x, shift, slope):
    if not symbolic_helper._is_none(shift):
        raise ValueError("a shift is not supported")
    return symbolic_helper._unsqueeze_helper(
        g, g.op("LeakyRelu", x, alpha_f=slope), [0]
    )


def leak_11(g, x, shift, slope):
    return g.op("Unsqueeze", x, axes_i=[0])


class Model(torch.nn.Module):
    def forward(self, x):
        return leak(x, None) + leak(x.relu() - 1, None, 0.5)


class CustomOpSymbolicTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def register(self, name, symbolic):
        torch.onnx.register_custom_op_symbolic(name, symbolic, 11)
        self.addCleanup(torch.onnx.unregister_custom_op_symbolic, name, 11)

    def export(self, symbolic):
        self.register("test_custom_op_symbolic::leak", symbolic)
        return torch.onnx.export(
            Model().eval(),
            (torch.randn(2, 3),),
            dynamic_shapes=({0: "batch"},),
            dynamo=True,
            verbose=False,
        )

    def test_a_custom_operator_is_translated_by_its_symbolic(self):
        x = torch.randn(5, 3)
        torch.testing.assert_close(self.export(leak_symbolic)(x)[0], Model()(x))

    def test_a_symbolic_for_another_opset_is_refused_by_name(self):
        with self.assertRaisesRegex(
            torch.onnx.OnnxExporterError, "symbolic function of test_custom_op_symbolic"
        ):
            self.export(leak_11)

    def test_an_unused_symbolic_is_named(self):
        self.register("aten::relu", lambda g, x: g.op("Relu", x))
        with self.assertLogs("torch.onnx._internal.exporter._custom_symbolics") as logs:
            self.export(leak_symbolic)
        self.assertIn("aten::relu", logs.output[0])


if __name__ == "__main__":
    common_utils.run_tests()
