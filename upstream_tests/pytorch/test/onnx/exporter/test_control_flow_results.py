# Owner(s): ["module: onnx"]
"""A translation can use Python's operators on the result of any node."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class AfterCond(torch.nn.Module):
    def forward(self, x):
        y = torch.cond(x.sum() > 0, lambda x: x.sin(), lambda x: x.cos(), (x,))
        return torch.logit(y, eps=0.1)


class AfterSymbolic(torch.nn.Module):
    def forward(self, x):
        if torch.onnx.is_in_onnx_export():
            y = torch.onnx.ops.symbolic("Sin", (x,), dtype=x.dtype, shape=x.shape)
        else:
            y = x.sin()
        return torch.logit(y, eps=0.1)


@common_utils.instantiate_parametrized_tests
class ControlFlowResultsTest(common_utils.TestCase):
    @common_utils.parametrize(
        "make", [AfterCond, AfterSymbolic], name_fn=lambda make: make.__name__
    )
    def test_logit_compares_the_result(self, make):
        model = make().eval()
        program = torch.onnx.export(
            model,
            (torch.randn(3, 2),),
            dynamic_shapes=({0: "rows"},),
            dynamo=True,
            verbose=False,
        )
        for x in (torch.rand(5, 2), -torch.rand(2, 2)):
            self.assertEqual(program(x)[0], model(x))


if __name__ == "__main__":
    common_utils.run_tests()
