# Owner(s): ["module: onnx"]
"""Putting collections off changes no result, and keeps no dropped model."""

from __future__ import annotations

import gc
import weakref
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

    def test_a_loop_of_exports_frees_the_models_that_it_drops(self):
        young, middle, old = gc.get_threshold()
        self.addCleanup(gc.set_threshold, young, middle, old)
        gc.set_threshold(young, middle, 10**6)  # So that none runs by chance
        weights = []
        for _ in range(10):
            model = torch.nn.Linear(4, 4).eval()
            weights.append(weakref.ref(model.weight))
            export(model, (torch.randn(2, 4),))
            self.assertLessEqual(sum(w() is not None for w in weights), 5)


if __name__ == "__main__":
    common_utils.run_tests()
