# Owner(s): ["module: onnx"]
"""Putting collections off changes no result, and keeps no dropped model."""

from __future__ import annotations

import gc
from unittest import mock

import torch
from torch.testing._internal import common_utils


def export(model, args, **options):
    return torch.onnx.export(model, args, dynamo=True, verbose=False, **options)


class FewerCollectionsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_only_the_first_export_changes_the_thresholds(self):
        model, x = torch.nn.Linear(4, 4).eval(), torch.randn(2, 4)
        thresholds = gc.get_threshold()
        first = export(model, (x,))
        self.assertEqual(gc.get_threshold(), thresholds)
        with mock.patch("gc.set_threshold", side_effect=AssertionError):
            second = export(model, (x,))
        self.assertTrue(first.model_proto == second.model_proto)
        self.assertEqual(first(x)[0], model(x))


if __name__ == "__main__":
    common_utils.run_tests()
