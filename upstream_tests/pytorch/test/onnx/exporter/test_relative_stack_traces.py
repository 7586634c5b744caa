# Owner(s): ["module: onnx"]
"""An exported model holds no absolute path, and its stack traces stay useful."""

from __future__ import annotations

import os

import onnxscript
from onnxscript import opset18 as op

import torch
from torch.testing._internal import common_utils


@onnxscript.script()
def scripted_sin(x: onnxscript.FLOAT) -> onnxscript.FLOAT:
    return op.Sin(x)


class Model(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.linear = torch.nn.Linear(4, 4)

    def forward(self, x):
        y = self.linear(x)
        return torch.cond(y.sum() > 0, lambda t: t.sin(), lambda t: t / 2, (y,))


def export(model, **options):
    return torch.onnx.export(
        model, (torch.randn(2, 4),), dynamo=True, verbose=False, **options
    )


def stack_traces(program) -> str:
    return "\n".join(
        node.metadata_props.get("pkg.torch.onnx.stack_trace", "")
        for node in program.model.graph
    )


@common_utils.instantiate_parametrized_tests
class RelativeStackTracesTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    @common_utils.parametrize("optimize", [True, False])
    def test_model_names_files_but_no_folder_of_this_machine(self, optimize):
        program = export(
            Model().eval(),
            optimize=optimize,
            custom_translation_table={torch.ops.aten.sin.default: scripted_sin},
        )
        content = program.model_proto.SerializeToString()
        for file in (__file__, torch.__file__, onnxscript.__file__):
            self.assertNotIn(os.path.dirname(file).encode(), content)
        traces = stack_traces(program)
        self.assertRegex(traces, r'File "(torch/nn/modules/)?linear.py", line \d+')
        self.assertRegex(traces, r'test_relative_stack_traces.py", line \d+')
        self.assertIn("y = self.linear(x)", traces)

    def test_traces_from_another_machine(self):
        exported = torch.export.export(torch.nn.ReLU(), (torch.randn(2, 4),))
        for node in exported.graph.nodes:
            node.meta["stack_trace"] = (
                '  File "C:\\Users\\O\'Some One\\net.py", line 3, in forward\n'
                "    return a / b / c\n"
                '  File "<eval_with_key>.1 from /some/one/fx.py:7 in f", line 5, in g\n'
            )
        traces = stack_traces(export(exported))
        self.assertIn('File "net.py", line 3, in forward\n    return a / b / c', traces)
        self.assertNotIn("some", traces.lower())


if __name__ == "__main__":
    common_utils.run_tests()
