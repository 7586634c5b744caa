# Owner(s): ["module: onnx"]
"""An output that is an input or another output too gets its own name."""

from __future__ import annotations

import onnx
import onnxruntime

import torch
from torch.testing._internal import common_utils


class Passing(torch.nn.Module):
    def forward(self, x):
        y = x + 1
        return x, y, y, x


def export(model, args, **options):
    return torch.onnx.export(model.eval(), args, dynamo=True, verbose=False, **options)


@common_utils.instantiate_parametrized_tests
class RepeatedOutputNamesTest(common_utils.TestCase):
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
    def test_inputs_returned_and_outputs_repeated(self, optimize):
        self.check(Passing(), 1, ["a"], ["b", "c", "d", "e"], optimize)

    @common_utils.parametrize("optimize", [True, False])
    def test_an_output_with_the_name_of_an_input_gets_a_suffix(self, optimize):
        x = torch.randn(3)
        program = export(
            Passing(),
            (x,),
            input_names=["state"],
            output_names=["same", "state", "again", "last"],
            optimize=optimize,
        )
        session = onnxruntime.InferenceSession(program.model_proto.SerializeToString())
        (actual,) = session.run(["state_1"], {"state": x.numpy()})
        self.assertEqual(torch.from_numpy(actual), x + 1)


if __name__ == "__main__":
    common_utils.run_tests()
