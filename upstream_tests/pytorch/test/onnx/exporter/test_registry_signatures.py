# Owner(s): ["module: onnx"]
"""The registry's functions work without a signature inferred in advance."""

from __future__ import annotations

import onnxscript

import torch
from torch.onnx._internal.exporter import _building, _registration, _tensors
from torch.testing._internal import common_utils


class RegistrySignaturesTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_scripted_function_gets_its_signature_when_called(self):
        registry = _registration.ONNXRegistry.from_torchlib()
        function = next(
            meta.onnx_function
            for metas in registry.functions.values()
            for meta in metas
            if isinstance(meta.onnx_function, onnxscript.OnnxFunction)
            and len(meta.onnx_function.op_signature.params) == 1
        )
        recorder = _building.OpRecorder(onnxscript.opset18, {})
        x = _tensors.SymbolicTensor(onnxscript.opset18, name="x")
        with onnxscript.evaluator.default_as(recorder):
            function(x)
        (node,) = recorder.nodes
        self.assertEqual(node.op_type, function.name)
        self.assertEqual(list(node.inputs), [x])

    def test_export_matches_eager(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x.expm1(), x.isfinite(), torch.nn.functional.logsigmoid(x)

        x = torch.randn(3)
        program = torch.onnx.export(Model().eval(), (x,), dynamo=True, verbose=False)
        self.assertEqual(program(x), Model()(x))


if __name__ == "__main__":
    common_utils.run_tests()
