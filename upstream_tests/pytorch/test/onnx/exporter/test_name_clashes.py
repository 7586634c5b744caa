# Owner(s): ["module: onnx"]
"""input_names and output_names may equal any name inside the graph."""

from __future__ import annotations

import onnx
import onnxruntime

import torch
from torch.testing._internal import common_utils


class Clashing(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.weight = torch.nn.Parameter(torch.randn(3))
        self.weight_1 = torch.nn.Parameter(torch.randn(3))

    def forward(self, x, y, z):
        branch = torch.cond(y.sum() > 0, lambda v: v.sin().cos(), torch.neg, (y,))
        return (x * self.weight).relu() + self.weight_1, branch - z, z.exp()


def export(model, args, **options):
    return torch.onnx.export(model.eval(), args, dynamo=True, verbose=False, **options)


@common_utils.instantiate_parametrized_tests
class NameClashesTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def check(self, model, count, input_names, output_names, optimize):
        proto = export(
            model,
            tuple(torch.randn(3) for _ in range(count)),
            input_names=input_names,
            output_names=output_names,
            optimize=optimize,
        ).model_proto
        onnx.checker.check_model(proto, full_check=True)
        session = onnxruntime.InferenceSession(proto.SerializeToString())
        inputs = [value.name for value in session.get_inputs()]
        outputs = [value.name for value in session.get_outputs()]
        self.assertEqual(inputs[: len(input_names)], input_names)
        self.assertEqual(outputs[: len(output_names)], output_names)
        args = torch.rand(count, 3)
        actual = session.run(None, dict(zip(inputs, args.numpy(), strict=True)))
        self.assertEqual([torch.from_numpy(a) for a in actual], list(model(*args)))

    @common_utils.parametrize("optimize", [True, False])
    def test_names_of_weights_nodes_and_other_inputs(self, optimize):
        self.check(Clashing(), 3, ["weight", "z"], ["relu", "exp"], optimize)
        self.check(Clashing(), 3, ["sin"], ["weight", "y", "mul"], optimize)

    @common_utils.parametrize("optimize", [True, False])
    def test_an_output_with_the_name_of_an_input_gets_a_suffix(self, optimize):
        x = torch.randn(3)
        program = export(
            torch.nn.ReLU(),
            (x,),
            input_names=["state"],
            output_names=["state"],
            optimize=optimize,
        )
        session = onnxruntime.InferenceSession(program.model_proto.SerializeToString())
        (actual,) = session.run(["state_1"], {"state": x.numpy()})
        self.assertEqual(torch.from_numpy(actual), x.relu())


if __name__ == "__main__":
    common_utils.run_tests()
