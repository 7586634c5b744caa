# Owner(s): ["module: onnx"]
"""An export leaves the garbage collector's settings as it found them."""

from __future__ import annotations

import gc

import torch
from torch.testing._internal import common_utils


class Model(torch.nn.Module):
    def forward(self, x):
        return x + 1


class Failing(torch.nn.Module):
    def forward(self, x):
        raise ValueError("cannot run")


@common_utils.instantiate_parametrized_tests
class FewerCollectionsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def set_threshold(self, threshold):
        self.addCleanup(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(900, 11, threshold)
        return gc.get_threshold()

    @common_utils.parametrize("threshold", [12, 1_000_000])
    def test_thresholds_are_kept(self, threshold):
        expected = self.set_threshold(threshold)
        x = torch.ones(2)
        program = torch.onnx.export(Model().eval(), (x,), dynamo=True, verbose=False)
        self.assertEqual(gc.get_threshold(), expected)
        self.assertEqual(program(x)[0], x + 1)

    def test_thresholds_are_kept_after_a_failure(self):
        expected = self.set_threshold(12)
        with self.assertRaisesRegex(torch.onnx.OnnxExporterError, "cannot run"):
            torch.onnx.export(Failing().eval(), (torch.ones(2),), dynamo=True)
        self.assertEqual(gc.get_threshold(), expected)


if __name__ == "__main__":
    common_utils.run_tests()
