# Owner(s): ["module: onnx"]
"""The source lines that a model quotes hold no absolute path."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Model(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.linear = torch.nn.Linear(4, 4)

    def forward(self, x):
        y = self.linear(x) * len("/home/some one/scale.txt")  # /home/someone/notes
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


class SourceLinePathsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_paths_in_a_string_and_in_a_comment(self):
        program = export(Model().eval())
        self.assertNotIn(b"/home/some", program.model_proto.SerializeToString())
        self.assertIn('self.linear(x) * len(".../scale.txt")', stack_traces(program))
        self.assertIn('File "torch/nn/modules/linear.py"', stack_traces(program))


if __name__ == "__main__":
    common_utils.run_tests()
