# Owner(s): ["module: onnx"]
"""The symbolic of an autograd.Function is exported, or refused by name."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Scale(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, factor, size):
        return torch.zeros_like(x), torch.zeros_like(x)

    @staticmethod
    def symbolic(g, x, factor, size):
        return g.op("Mul", g.op("Mul", x, torch.tensor(factor)), size), x


class Positives(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        return torch.zeros(2, 3, dtype=torch.int64)

    @staticmethod
    def symbolic(g, x):
        return g.op("NonZero", g.op("Relu", x))


class Plugin(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        return x

    @staticmethod
    def symbolic(g, x):
        return g.op("com.microsoft::Gelu", x)


class Call(torch.nn.Module):
    def __init__(self, function) -> None:
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


def export(function):
    return torch.onnx.export(
        Call(function).eval(),
        (torch.randn(2, 4),),
        dynamic_shapes=({0: "batch"},),
        dynamo=True,
        verbose=False,
    )


class FunctionSymbolicTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_the_symbolic_replaces_a_placeholder(self):
        x, forward = torch.randn(5, 4), Scale.forward
        program = export(lambda x: Scale.apply(x, 2.0, x.shape[0]))
        torch.testing.assert_close(program(x), (x * 10, x))
        self.assertIs(Scale.forward, forward)

    def test_a_size_that_the_placeholder_makes_up_is_not_kept(self):
        x = torch.randn(5, 4)
        program = export(lambda x: Positives.apply(x).T.flatten())
        torch.testing.assert_close(program(x)[0], (x > 0).nonzero().flatten())

    def test_a_custom_domain_through_an_alias_of_apply(self):
        x = torch.randn(5, 4)
        program = export(Plugin.apply)
        torch.testing.assert_close(program(x)[0], torch.nn.functional.gelu(x))

    def test_a_trainable_function_falls_back_on_its_forward(self):
        class Double(torch.autograd.Function):
            forward = staticmethod(lambda ctx, x: x * 2)
            backward = staticmethod(lambda ctx, grad: grad * 2)
            symbolic = staticmethod(lambda g, x: g.op("And", x, x))

        x = torch.randn(5, 4)
        with self.assertLogs("torch.onnx._internal.exporter._function_symbolics"):
            program = export(Double.apply)
        torch.testing.assert_close(program(x)[0], x * 2)

    def test_a_symbolic_that_fails_is_refused_by_name(self):
        def function(x):
            class Late(Plugin):
                @staticmethod
                def symbolic(g, x):
                    return g.op("NoSuchOperator", x)

            return Late.apply(x)

        with self.assertRaisesRegex(
            torch.onnx.OnnxExporterError, "symbolic function of .*Late"
        ):
            export(function)


if __name__ == "__main__":
    common_utils.run_tests()
