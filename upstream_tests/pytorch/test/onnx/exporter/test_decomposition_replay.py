# Owner(s): ["module: onnx"]
"""Replaying repeated calls must decompose a program as a full trace does."""

from __future__ import annotations

from unittest import mock

import torch
import torch.nn.functional as F
from torch.onnx._internal.exporter import _capture_strategies, _fx_passes, _registration
from torch.testing._internal import common_utils


class Repeat(torch.nn.Module):
    def __init__(self, layer, depth: int = 3) -> None:
        super().__init__()
        self.layer = layer
        self.weights = torch.nn.ParameterList(
            torch.randn(4, 4) / 2 for _ in range(depth)
        )
        self.register_buffer("mean", torch.zeros(4))
        self.register_buffer("variance", torch.ones(4))

    def forward(self, x):
        for weight in self.weights:
            x = self.layer(self, F.linear(x, weight))
        return x


def views_and_casts(self, x):
    a, b = x.transpose(0, 1).reshape(4, -1).chunk(2)
    y = torch.cat([b, a]).t().contiguous().to(torch.float64).float().float()
    return F.dropout(y, 0.5, training=False) + torch.tensor(0.5)


def equal_scalars(self, x):
    whole = (x > 0).long()
    signs = (1 / (x.abs() * 0.0)).sign() - (1 / (x.abs() * -0.0)).sign()
    return (x * (whole + 1) + (whole + 1.0) + signs).tanh()


def repeated_arguments(self, x):
    y = x.sin()
    same = x.float()
    return (x - x) + (x - y) + (y - x) * 2 + torch.lerp(x, same, y) + x.lerp(y, same)


def in_place(self, x):
    before = x.cos()
    row, rest = x[:, 0], x[:, 1:]
    row.add_(1)
    y = x.cos()
    rest[:, 0] = row
    y += before
    return y.relu_() + x.cos()


def overwritten(self, x):
    before = x.cos()
    y = F.hardswish(F.relu6(x.sin(), inplace=True), inplace=True)
    y.add_(y).masked_fill_(x > 0, 2).mul_(x)
    x.clamp_(-1, 1).cumsum_(1).index_put_((x > 0,), before[0, 0])
    filled = x.cos().copy_(y[0]) + x.cos().fill_(2) + x.cos().zero_()
    return (before + x + y.t().t() + filled).tanh()


def overwritten_by_other_metadata(self, x):
    y = x.sin().mul_(x.double()).add_(x.t().contiguous().t())
    return y + x.cos().gt_(y)


def regions(self, x):
    with torch.no_grad(), torch.autocast("cpu", enabled=False):
        y = x.float().cos()
    return x + y


def pooling(self, x):
    return x + F.adaptive_avg_pool2d(x[:, None, None], 1)[:, 0, 0]


def writes_to_buffer(self, x):
    self.mean.add_(1)
    return x + self.mean


def updates_statistics(self, x):
    return F.batch_norm(x, self.mean, self.variance, training=True)


def branches(self, x):
    return torch.cond(x.sum() > 0, torch.sin, torch.cos, (x,))


def data_dependent(self, x):
    return x + x[x > 0].sum()


def reads_storage(self, x):
    return x.cos().cos().t().as_strided((3, 4), (1, 3))


def writes_to_undeclared_view(self, x):
    # The schema of einsum does not say that its result can be a view.
    view = torch.einsum("ij->ji", x)
    x.add_(1)
    return view.t().cos()


REPLAYED = [
    views_and_casts,
    equal_scalars,
    repeated_arguments,
    in_place,
    overwritten,
    regions,
    pooling,
]
OTHERS = [
    writes_to_buffer,
    updates_statistics,
    branches,
    data_dependent,
    reads_storage,
    writes_to_undeclared_view,
]


def replaying_from(min_nodes):
    return mock.patch(
        "torch.onnx._internal.exporter._fast_decomposition._MIN_NODES", min_nodes
    )


def listing(program):
    return [node.format_node() for node in program.graph.nodes]


@common_utils.instantiate_parametrized_tests
class DecompositionReplayTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.registry = _registration.ONNXRegistry.from_torchlib()

    def decompose(self, program, min_nodes):
        with replaying_from(min_nodes):
            return _fx_passes.decompose_with_registry(program, self.registry)

    def without_full_trace(self):
        return mock.patch.object(
            torch.export.ExportedProgram,
            "run_decompositions",
            side_effect=AssertionError("traced in full"),
        )

    @common_utils.parametrize("layer", REPLAYED, name_fn=lambda f: f.__name__)
    def test_replay_gives_the_graph_of_a_full_trace(self, layer):
        model, x = Repeat(layer).eval(), torch.randn(3, 4)
        capture = _capture_strategies.TorchExportNonStrictStrategy()
        program = capture(model, (x,), {}, None).exported_program
        with self.without_full_trace():
            actual = self.decompose(program, 0)
        expected = self.decompose(program, 10**6)
        self.assertEqual(listing(actual), listing(expected))
        self.assertEqual(actual.module()(x), model(x))

    @common_utils.parametrize("layer", OTHERS, name_fn=lambda f: f.__name__)
    def test_doubtful_programs_get_the_graph_of_a_full_trace(self, layer):
        def decomposed(min_nodes):
            model, x = Repeat(layer).eval(), torch.randn(3, 4)
            program = torch.export.export(model, (x,), strict=False)
            return self.decompose(program, min_nodes)

        actual, expected = decomposed(0), decomposed(10**6)
        self.assertEqual(listing(actual), listing(expected))
        self.assertEqual(str(actual.graph_signature), str(expected.graph_signature))

    def test_what_an_edited_program_records_is_not_trusted(self):
        model, x = Repeat(lambda self, x: x.cos()).eval(), torch.randn(3, 4)
        program = torch.export.export(model, (x,), strict=False)
        program.graph.output_node().args[0][0].target = torch.ops.aten.isnan.default
        program.graph_module.recompile()
        (output,) = self.decompose(program, 0).graph.output_node().args[0]
        self.assertEqual(output.meta["val"].dtype, torch.bool)

    def export(self, model, **options):
        return torch.onnx.export(
            model,
            (torch.randn(3, 4),),
            dynamic_shapes=({0: "batch"},),
            dynamo=True,
            verbose=False,
            **options,
        )

    def test_deep_model_with_a_dynamic_batch(self):
        def layer(self, x):
            return regions(self, in_place(self, overwritten_by_other_metadata(self, x)))

        model = Repeat(layer, 6).eval()
        with self.without_full_trace():
            program = self.export(model)
        for batch in (3, 1, 7):
            x = torch.randn(batch, 4)
            self.assertEqual(program(x)[0], model(x), atol=1e-3, rtol=1e-3)


if __name__ == "__main__":
    common_utils.run_tests()
