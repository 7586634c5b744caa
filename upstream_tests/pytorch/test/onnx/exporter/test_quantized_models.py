# Owner(s): ["module: onnx"]
"""A model that torch.ao.quantization has converted exports as Q and DQ nodes."""

from __future__ import annotations

import torch
from torch import nn
from torch.ao import quantization
from torch.ao.nn import intrinsic
from torch.ao.quantization import quantize_fx
from torch.backends import quantized as engines
from torch.testing._internal import common_utils


class Call(nn.Module):
    def __init__(self, function, *layers) -> None:
        super().__init__()
        self.quant, self.dequant = quantization.QuantStub(), quantization.DeQuantStub()
        self.function, self.layers = function, nn.ModuleList(layers)

    def forward(self, x):
        results = self.function(self.quant(x), *self.layers)
        return (
            [self.dequant(y) for y in results] if isinstance(results, list) else results
        )


def each(x, *layers):
    return [layer(x) for layer in layers]


def convert(model, shape, per_channel=False):
    model.eval().qconfig = quantization.QConfig(
        quantization.MinMaxObserver.with_args(reduce_range=True),
        quantization.default_per_channel_weight_observer
        if per_channel
        else quantization.default_weight_observer,
    )
    quantization.prepare(model, inplace=True)(torch.randn(shape))
    return quantization.convert(model, inplace=True)


def export(model, x):
    return torch.onnx.export(
        model, (x,), dynamic_shapes=({0: "batch"},), dynamo=True, verbose=False
    )


@common_utils.instantiate_parametrized_tests
class QuantizedModelsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def assert_within_a_step(self, model, shape):
        """Kernels may round a tie apart, so the results differ by at most one step."""
        program = export(model, torch.randn(shape))
        x, steps = torch.randn(5, *shape[1:]), []
        with model.dequant.register_forward_pre_hook(
            lambda _, args: steps.append(args[0].q_scale())
        ):
            expected = model(x)
        for i, actual in enumerate(program(x)):
            with self.subTest(output=i):
                self.assertGreater(expected[i].std(), 2 * steps[i])
                torch.testing.assert_close(
                    actual, expected[i], rtol=0, atol=1.01 * steps[i]
                )
        return program

    @common_utils.parametrize("per_channel", [False, True])
    def test_layers(self, per_channel):
        layers = [
            nn.Conv2d(4, 6, 3, 2, 1, groups=2),
            nn.Conv2d(4, 6, 3, padding=1, padding_mode="reflect", bias=False),
            intrinsic.ConvReLU2d(nn.Conv2d(4, 6, 2, dilation=2), nn.ReLU()),
            nn.Sequential(nn.Flatten(2), nn.Conv1d(4, 6, 3, 2, 1)),
            nn.Sequential(nn.Unflatten(3, (2, 4)), nn.Conv3d(4, 6, 2)),
            nn.Linear(8, 5),
            nn.Sequential(
                nn.Flatten(), intrinsic.LinearReLU(nn.Linear(256, 9), nn.ReLU())
            ),
        ]
        if not per_channel:
            if engines.engine == "x86":  # Its own conv_transpose1d is wrong
                self.addCleanup(setattr, engines, "engine", "x86")
                engines.engine = "fbgemm"
            layers.append(nn.ConvTranspose2d(4, 6, 3, 2, output_padding=1))
            layers.append(nn.Sequential(nn.Flatten(2), nn.ConvTranspose1d(4, 6, 3, 2)))
        model = convert(Call(each, *layers), (2, 4, 8, 8), per_channel)
        before = list(model.state_dict())
        graph = self.assert_within_a_step(model, (2, 4, 8, 8)).model.graph
        self.assertEqual(list(model.state_dict()), before)
        weight = graph.initializers["layers.0._packed_params.weight"]
        self.assertEqual(weight.dtype.name, "INT8")
        self.assertEqual([n.op_type for n in weight.consumers()], ["DequantizeLinear"])

    def test_a_bias_too_large_for_int32(self):
        conv = nn.Conv2d(4, 6, 1)
        conv.weight.data[0], conv.bias.data[0] = 0, 9
        model = convert(Call(each, conv), (2, 4, 8, 8), per_channel=True)
        self.assert_within_a_step(model, (2, 4, 8, 8))

    def test_layers_without_packed_weights(self):
        layers = [
            *(nn.ReLU(), nn.ReLU6(), nn.Hardswish(), nn.Hardsigmoid(), nn.ELU(0.5)),
            *(nn.LeakyReLU(0.2), nn.Sigmoid(), nn.Tanh(), nn.Dropout()),
            *(nn.BatchNorm2d(4), nn.LayerNorm(8), nn.GroupNorm(2, 4)),
            *(nn.InstanceNorm2d(4, affine=True), nn.Upsample(scale_factor=2)),
            *(nn.MaxPool2d(3, 2, 1), nn.AvgPool2d(2), nn.AdaptiveAvgPool2d(3)),
        ]
        self.assert_within_a_step(
            convert(Call(each, *layers), (2, 4, 8, 8)), (2, 4, 8, 8)
        )

    def test_arithmetic_and_views(self):
        def function(x, *f):
            a, b = x.chunk(2, 1)
            return [
                f[0].add(a, b),
                f[1].add_relu(a, b),
                f[2].mul(a, b),
                f[3].cat([a, torch.sigmoid(b)], 1),
                f[4].matmul(a, b.transpose(2, 3)),
                f[5].add_scalar(a, 5.0),
                f[5].mul_scalar(a, -2.0),
                x.view(x.size(0), -1)[:, : x.shape[0]],
                x.mean([2]),
            ]

        parts = [nn.quantized.FloatFunctional() for _ in range(6)]
        self.assert_within_a_step(
            convert(Call(function, *parts), (2, 4, 8, 8)), (2, 4, 8, 8)
        )

    def test_a_write_reaches_the_views(self):
        def function(x):
            before = x[:, 1:]
            x[:, :2].relu_()
            return [x, before]

        model = convert(Call(function), (2, 4, 8))
        with torch.inference_mode():
            self.assert_within_a_step(model, (2, 4, 8))

    def test_a_quantized_output_is_its_integers(self):
        model, x = convert(Call(torch.relu), (2, 8)), torch.randn(5, 8)
        self.assertEqual(export(model, x[:2])(x)[0], model(x).int_repr())

    def test_a_model_converted_as_a_graph(self):
        class Residual(nn.Module):
            def __init__(self) -> None:
                super().__init__()
                self.conv = nn.Conv2d(4, 4, 1)

            def forward(self, x):
                return (self.conv(x) + x).relu()

        x = torch.randn(5, 4, 8, 8)
        mapping = quantization.get_default_qconfig_mapping()
        prepared = quantize_fx.prepare_fx(Residual().eval(), mapping, (x,))
        prepared(x)
        model = quantize_fx.convert_fx(prepared)
        step = model(x).unique()[1].item()
        torch.testing.assert_close(
            export(model, x[:2])(x)[0], model(x), rtol=0, atol=1.01 * step
        )

    def test_embeddings(self):
        model = nn.ModuleList([nn.Embedding(9, 8), nn.EmbeddingBag(9, 8, mode="sum")])
        model.forward = lambda x: (
            model[0](x),
            model[1](x.flatten(), torch.tensor([0, 2, 5])),
        )
        model.qconfig = quantization.float_qparams_weight_only_qconfig
        quantization.convert(
            quantization.prepare(model.eval(), inplace=True), inplace=True
        )
        x = torch.randint(9, (5, 3))
        torch.testing.assert_close(export(model, x[:2])(x), model(x))


if __name__ == "__main__":
    common_utils.run_tests()
