# Owner(s): ["module: onnx"]
"""The norm operators of opsets 21 and 23 take float32 parameters under autocast."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


@common_utils.instantiate_parametrized_tests
class NormOperatorsMixedDtypesTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    @common_utils.parametrize("op_type", ["GroupNormalization", "RMSNormalization"])
    def test_half_input_matches_eager(self, op_type):
        is_group = op_type == "GroupNormalization"
        norm = (torch.nn.GroupNorm(2, 4) if is_group else torch.nn.RMSNorm(6)).eval()
        for parameter in norm.parameters():
            torch.nn.init.normal_(parameter)
        x = torch.randn(3, 4, 6, dtype=torch.float16)
        program = torch.onnx.export(
            norm, (x,), opset_version=23, dynamo=True, verbose=False
        )
        self.assertIn(op_type, [node.op_type for node in program.model.graph])
        torch.testing.assert_close(program(x)[0], norm(x), atol=1e-2, rtol=1e-2)


if __name__ == "__main__":
    common_utils.run_tests()
