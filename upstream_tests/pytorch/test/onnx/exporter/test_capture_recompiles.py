# Owner(s): ["module: onnx"]
"""A program that is captured without generating code early still runs."""

from __future__ import annotations

import copy

import torch
from torch.onnx._internal.exporter import _capture_strategies
from torch.testing._internal import common_utils


class Model(torch.nn.Module):
    def forward(self, x):
        with torch.no_grad():
            y = x + 1
        return torch.cond(x.sum() > 0, torch.sin, torch.cos, (y,))


@common_utils.instantiate_parametrized_tests
class CaptureRecompilesTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    @common_utils.parametrize(
        "strategy", ["TorchExportNonStrictStrategy", "TorchExportStrictStrategy"]
    )
    def test_program_and_its_subgraphs_run(self, strategy):
        x = torch.ones(2)
        capture = getattr(_capture_strategies, strategy)()
        program = capture(Model(), (x,), None, None).exported_program
        self.assertIs(torch.fx._lazy_graph_module._use_lazy_graph_module_flag, False)
        for module in (program.module(), copy.deepcopy(program.module())):
            for signed in (x, -x):
                self.assertEqual(module(signed), Model()(signed))


if __name__ == "__main__":
    common_utils.run_tests()
