# Owner(s): ["module: onnx"]
"""verify=True fails on NaN, a wrong shape and a wrong dtype, and only then."""

from __future__ import annotations

import contextlib
import io
import math

import onnxscript
from onnxscript import ir, opset18 as op

import torch
from torch.onnx._internal.exporter import _verification
from torch.testing._internal import common_utils


WRONG_RELU = {
    "nan": lambda x: op.Sqrt(op.Neg(x)),
    "shape": lambda x: op.ReduceMax(x, keepdims=1),
    "dtype": lambda x: op.Cast(x, to=ir.DataType.DOUBLE),
    "unloadable": lambda x: op.Not(x),
}


class Unusual(torch.nn.Module):
    def forward(self, x):
        return x.log(), x[:0], x > 0, torch.complex(x, x), x.half()


def difference(expected, actual, dtype=None) -> float:
    return _verification.VerificationInfo.from_tensors(
        "value", torch.tensor(expected, dtype=dtype), torch.tensor(actual, dtype=dtype)
    ).max_abs_diff


@common_utils.instantiate_parametrized_tests
class VerifyComparisonTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_differences(self):
        nan, inf = math.nan, math.inf
        self.assertEqual(difference([1.0, 2.0], [nan, 2.0]), inf)
        self.assertEqual(difference([nan, 2.0], [1.0, 2.0]), inf)
        self.assertEqual(difference([inf], [-inf]), inf)
        self.assertEqual(difference([nan, inf, 2.0], [nan, inf, 5.0]), 3)
        self.assertEqual(difference([1.0, 1.0], [1.0]), inf)
        self.assertEqual(difference([[]], []), inf)
        self.assertEqual(difference([], []), 0)
        self.assertEqual(difference([0], [-128], torch.int8), 128)
        self.assertEqual(difference([0], [255], torch.uint8), 255)
        self.assertEqual(difference([2**60], [2**60 + 1]), 1)

    @common_utils.parametrize("fault", list(WRONG_RELU))
    def test_a_wrong_translation_is_reported(self, fault):
        def relu(self: onnxscript.FLOAT):
            y = WRONG_RELU[fault](self)
            y.dtype = ir.DataType.DOUBLE if fault == "dtype" else self.dtype
            return y

        with self.assertLogs("torch.onnx._internal.exporter._core", "WARNING") as logs:
            torch.onnx.export(
                torch.nn.ReLU().eval(),
                (torch.ones(3),),
                custom_translation_table={torch.ops.aten.relu.default: relu},
                verify=True,
                dynamo=True,
                verbose=False,
            )
        message = {"dtype": "has the dtype", "unloadable": "could not be verified"}
        self.assertIn(message.get(fault, "difference of inf"), "".join(logs.output))

    def test_unusual_but_correct_outputs_pass(self):
        args = (torch.tensor([-1.0, 0.0, 2.0]),)
        with contextlib.redirect_stdout(io.StringIO()) as output:
            torch.onnx.export(Unusual().eval(), args, verify=True, dynamo=True)
        self.assertRegex(output.getvalue(), r"output accuracy\.\.\. (\[OK\]|\u2705)")


if __name__ == "__main__":
    common_utils.run_tests()
