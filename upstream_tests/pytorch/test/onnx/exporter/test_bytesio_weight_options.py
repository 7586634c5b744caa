# Owner(s): ["module: onnx"]
"""The weight options apply when exporting to a BytesIO."""

from __future__ import annotations

import io

import onnx

import torch
from torch.testing._internal import common_utils


class BytesioWeightOptionsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def setUp(self):
        super().setUp()
        self.model, self.x = torch.nn.Linear(64, 8).eval(), torch.randn(2, 64)

    def export(self, file=None, **options):
        return torch.onnx.export(
            self.model, (self.x,), file, dynamo=True, verbose=False, **options
        )

    def test_the_weight_options_apply(self):
        file = io.BytesIO()
        self.export(file, export_params=False, keep_initializers_as_inputs=True)
        graph = onnx.load_from_string(file.getvalue()).graph
        self.assertEqual([v.name for v in graph.input], ["input", "weight", "bias"])
        self.assertEqual(len(graph.initializer), 0)


if __name__ == "__main__":
    common_utils.run_tests()
