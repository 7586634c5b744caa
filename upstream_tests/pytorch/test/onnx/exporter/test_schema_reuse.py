# Owner(s): ["module: onnx"]
"""Nodes that are built from one converted schema stay independent."""

from __future__ import annotations

import onnxscript

import torch
from torch.onnx._internal.exporter import _building, _tensors
from torch.testing._internal import common_utils


class SchemaReuseTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_each_node_has_its_own_version_and_attributes(self):
        recorder = _building.OpRecorder(onnxscript.opset18, {})
        x = _tensors.SymbolicTensor(onnxscript.opset18, name="x")
        with onnxscript.evaluator.default_as(recorder):
            onnxscript.opset18.Softmax(x, axis=0)
            onnxscript.opset18.Softmax(x)
            onnxscript.opset11.Softmax(x)
        self.assertEqual(
            [(node.version, node.attributes["axis"].value) for node in recorder.nodes],
            [(13, 0), (13, -1), (11, 1)],
        )

    def test_one_operator_with_several_dtypes(self):
        class Model(torch.nn.Module):
            def forward(self, x, n):
                return x + 1, n + 1

        args = (torch.randn(2), torch.arange(2))
        program = torch.onnx.export(Model().eval(), args, dynamo=True, verbose=False)
        self.assertEqual(program(*args), Model()(*args))


if __name__ == "__main__":
    common_utils.run_tests()
