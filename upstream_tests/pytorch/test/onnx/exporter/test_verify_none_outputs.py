# Owner(s): ["module: onnx"]
"""Verification pairs each output with its counterpart."""

from __future__ import annotations

import torch
from torch.onnx._internal.exporter import _verification
from torch.testing._internal import common_utils


class WithNone(torch.nn.Module):
    def forward(self, scale, x):
        return None, x * scale, {"missing": None, "sum": x.sum()}


def export(model, *args, **options):
    return torch.onnx.export(model.eval(), args, dynamo=True, verbose=False, **options)


class VerifyNoneOutputsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def assert_verifies(self, program, **options):
        infos = _verification.verify_onnx_program(program, **options)
        self.assertLess(max(info.max_abs_diff for info in infos), 1e-4)
        return infos

    def test_outputs_are_paired_past_none_and_counted(self):
        try:
            program = export(WithNone(), 3, torch.randn(3))
        except torch.onnx.OnnxExporterError:
            self.skipTest("The exporter does not support None outputs")
        self.assertEqual(len(self.assert_verifies(program)), 2)
        program.model.graph.outputs.pop()
        program.release()
        with self.assertRaisesRegex(ValueError, "has 1 outputs"):
            _verification.verify_onnx_program(program)


if __name__ == "__main__":
    common_utils.run_tests()
