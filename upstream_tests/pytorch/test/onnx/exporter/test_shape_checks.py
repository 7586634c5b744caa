# Owner(s): ["module: onnx"]
"""A graph is right at every size that it accepts, and accepts what it gets right."""

from __future__ import annotations

import math
import os
import tempfile
import threading

import onnx
import onnxruntime
from onnxscript import ir

import torch
import torch.nn.functional as F
from torch.export import Dim
from torch.testing._internal import common_utils


class Call(torch.nn.Module):
    def __init__(self, function) -> None:
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x, x.shape[0])


class Shortcuts(torch.nn.Module):
    """Asks about special sizes and about layouts, and the answers change nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.conv = torch.nn.Conv1d(3, 3, 3, padding=1)
        self.runs = 0
        self.lock = threading.Lock()  # It cannot be copied.

    def forward(self, x):
        self.runs += 1
        if (padding := (3 - x.shape[0] % 3) % 3) > 0:
            x = F.pad(x, (0, 0, 0, padding))
        if x.shape[0] > 10:
            x = torch.cat([x[:10].sin(), x[10:].sin()])
        else:
            x = x.sin()
        if x.shape[0] != 12:
            x = x * (x.shape[0] - 11)
        x = self.conv(x.t()[None]).transpose(1, 2).contiguous()[None]
        causal = bool(x.shape[2] > 1)
        return F.scaled_dot_product_attention(x, x, x, is_causal=causal).reshape(-1)


# The model, and the sizes up to 13 for which a trace at size 8 holds.
CASES = {
    "branch": (lambda x, n: x * 2 if n > 4 and n % 3 else x + 9, [5, 7, 8, 10, 11, 13]),
    "pieces": (lambda x, n: torch.stack([p.sum() for p in x.split(4)]), [5, 6, 7, 8]),
    "floats": (lambda x, n: x[: int(n / 3)] * int(n**0.5), [6, 7, 8]),
    "remainder": (lambda x, n: x.tensor_split(7)[0], [1, 8]),
    "size_one": (lambda x, n: x * 9 if n == 1 else x * 2, list(range(2, 14))),
    "equal_at_the_threshold": (
        lambda x, n: x[:6] if n > 6 else F.pad(x, (0, 0, 0, 6 - n)),
        list(range(7, 14)),
    ),
    "squeeze": (lambda x, n: x / x.squeeze(0).shape[0], list(range(2, 14))),
    "input_not_read": (lambda x, n: torch.arange(int(math.ceil(n / 2))), [7, 8]),
}


def export(model, axis="frames"):
    return torch.onnx.export(
        model.eval(),
        (torch.zeros(8, 3),),
        dynamic_shapes=({0: axis},),
        dynamo=True,
        verbose=False,
    )


def checks(graph):
    return [node.name for node in graph.node if node.name.startswith("shape check")]


@common_utils.instantiate_parametrized_tests
class ShapeChecksTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def assert_accepts_only(self, program, model, sizes, name="frames"):
        for size in range(1, 14):
            x = torch.randn(size, 3)
            if size in sizes:
                torch.testing.assert_close(program(x)[0], model(x))
            else:
                with self.assertRaisesRegex(Exception, f"shape check .*{name}"):
                    program(x)

    @common_utils.parametrize("case", list(CASES))
    def test_refuses_the_sizes_that_it_would_get_wrong(self, case):
        function, sizes = CASES[case]
        model = Call(function)
        self.assert_accepts_only(export(model), model, sizes)

    def test_a_branch_is_checked_even_if_the_declared_range_decides_it(self):
        model = Call(lambda x, n: x * 2 if n > 4 else x + 9)
        program = export(model, Dim("frames", min=5, max=10))
        self.assert_accepts_only(program, model, range(5, 14))

    def test_a_program_captured_by_the_user_is_checked(self):
        model = Call(lambda x, n: x * 2 if n > 4 else x + 9)
        captured = torch.export.export(
            model, (torch.randn(8, 3),), dynamic_shapes=({0: Dim.AUTO},), strict=False
        )
        program = torch.onnx.export(captured, dynamo=True, verbose=False)
        self.assert_accepts_only(program, model, range(5, 14), name="> 4")

    def test_shortcuts_need_no_check_and_the_model_is_left_alone(self):
        model = Shortcuts()
        program = export(model)
        self.assertLessEqual(model.runs, 1)
        self.assertEqual(checks(program.model_proto.graph), [])
        self.assert_accepts_only(program, model, range(1, 14))

    def test_the_check_folds_once_the_axis_is_fixed(self):
        program = export(Call(CASES["branch"][0]))
        self.assertIn("shape check 0: frames > 4", checks(program.model_proto.graph))
        options = onnxruntime.SessionOptions()
        options.add_free_dimension_override_by_name("frames", 7)
        with tempfile.TemporaryDirectory() as folder:
            options.optimized_model_filepath = os.path.join(folder, "model.onnx")
            options.log_severity_level = 3
            onnxruntime.InferenceSession(
                program.model_proto.SerializeToString(), options
            )
            graph = onnx.load(options.optimized_model_filepath).graph
        self.assertLessEqual({node.op_type for node in graph.node}, {"Expand", "Mul"})

        program.model.graph.inputs[0].shape = ir.Shape([7, 3])
        program.optimize()
        self.assertEqual([node.op_type for node in program.model.graph], ["Mul"])


if __name__ == "__main__":
    common_utils.run_tests()
