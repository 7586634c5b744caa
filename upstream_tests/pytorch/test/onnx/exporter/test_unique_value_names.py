# Owner(s): ["module: onnx"]
"""No two values of a graph share a name, whatever their source."""

from __future__ import annotations

import onnx
import onnxruntime

import torch
from torch.testing._internal import common_utils


def export(model, args, **options):
    return torch.onnx.export(model.eval(), args, dynamo=True, verbose=False, **options)


class Named(torch.nn.Module):
    def __init__(self, names) -> None:
        super().__init__()
        self.names = names
        for name in names:
            self.register_buffer(name, torch.randn(3))

    def forward(self, weight):
        for name in self.names:
            weight = (weight.relu() * getattr(self, name)).sum(0, keepdim=True) + weight
        return weight


@common_utils.instantiate_parametrized_tests
class UniqueValueNamesTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    @common_utils.parametrize("optimize", [True, False])
    @common_utils.parametrize(
        "names",
        [
            ("relu", "add_1", "val_0", "val_1"),
            ("weight", "weight_1"),
            ("b_last", "last"),
            ("last", "b_last"),
            ("b_a", "b_b_a", "a"),
        ],
        name_fn="_".join,
    )
    def test_buffers_that_are_called_like_other_values(self, names, optimize):
        model = Named(names)
        proto = export(model, (torch.randn(2, 3),), optimize=optimize).model_proto
        onnx.checker.check_model(proto, full_check=True)
        session = onnxruntime.InferenceSession(proto.SerializeToString())
        self.assertEqual([value.name for value in session.get_inputs()], ["weight"])
        x = torch.randn(2, 3)
        (actual,) = session.run(None, {"weight": x.numpy()})
        self.assertEqual(torch.from_numpy(actual), model(x))

    def test_a_weight_keeps_its_name_if_the_input_gets_another(self):
        program = export(
            Named(["weight"]), (torch.randn(2, 3),), input_names=["x"], optimize=False
        )
        self.assertEqual(list(program.model.graph.initializers), ["weight"])


if __name__ == "__main__":
    common_utils.run_tests()
