# Owner(s): ["module: onnx"]
"""A model may return Python constants beside its tensors."""

from __future__ import annotations

import onnx

import torch
from torch.testing._internal import common_utils


class Numbers(torch.nn.Module):
    def forward(self, x):
        return x.shape[0], x + 1, True, None, 0.5, x.shape[0]


class Labelled(torch.nn.Module):
    def forward(self, x):
        return {"kind": "sum", "value": x + 1}


@common_utils.instantiate_parametrized_tests
class ConstantOutputsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    @common_utils.parametrize("optimize", [True, False])
    def test_numbers_are_scalar_outputs(self, optimize):
        model, x = Numbers().eval(), torch.randn(2)
        names = ["size", "sum", "flag", "ratio", "same_size"]
        program = torch.onnx.export(
            model,
            (x,),
            output_names=names,
            optimize=optimize,
            dynamo=True,
            verbose=False,
        )
        onnx.checker.check_model(program.model_proto, full_check=True)
        self.assertEqual([value.name for value in program.model.graph.outputs], names)
        expected = [torch.as_tensor(out) for out in model(x) if out is not None]
        torch.testing.assert_close(list(program(x)), expected)

    def test_string_is_left_out(self):
        x = torch.randn(2)
        program = torch.onnx.export(Labelled().eval(), (x,), dynamo=True, verbose=False)
        torch.testing.assert_close(list(program(x)), [x + 1])


if __name__ == "__main__":
    common_utils.run_tests()
