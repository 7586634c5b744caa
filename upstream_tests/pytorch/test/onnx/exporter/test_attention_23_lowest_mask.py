# Owner(s): ["module: onnx"]
"""A mask row of the lowest finite value attends evenly at opset 23."""

from __future__ import annotations

import torch
from torch.nn.functional import scaled_dot_product_attention as attend
from torch.testing._internal import common_utils


def lowest_value(q, k, v, visible):
    bias = torch.zeros_like(visible, dtype=q.dtype)
    return [attend(q, k, v, bias.masked_fill(~visible, torch.finfo(q.dtype).min))]


class Model(torch.nn.Module):
    def __init__(self, function) -> None:
        super().__init__()
        self.function = function

    def forward(self, q, k, v, visible):
        return self.function(q, k, v, visible)


def make_inputs(batch, queries, keys):
    torch.manual_seed(0)
    q, k, v = (torch.randn(batch, 4, length, 8) for length in (queries, keys, keys))
    visible = torch.rand(batch, 4, queries, keys) > 0.4
    visible[0, 0, 0] = False
    return q, k, v, visible


@common_utils.instantiate_parametrized_tests
class Attention23LowestMaskTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    @common_utils.parametrize(
        "function, operators",
        [(lowest_value, 1)],
        name_fn=lambda function, _: function.__name__,
    )
    def test_matches_eager(self, function, operators):
        axes = dict.fromkeys((0, 2), torch.export.Dim.DYNAMIC)
        program = torch.onnx.export(
            Model(function).eval(),
            make_inputs(2, 3, 5),
            dynamic_shapes=(axes, axes, axes, {**axes, 3: torch.export.Dim.DYNAMIC}),
            opset_version=23,
            dynamo=True,
            verbose=False,
        )
        op_types = [node.op_type for node in program.model.graph]
        self.assertEqual(op_types.count("Attention"), operators)
        for sizes in ((2, 3, 5), (4, 6, 2)):
            inputs = make_inputs(*sizes)
            torch.testing.assert_close(
                list(program(*inputs)), function(*inputs), atol=1e-5, rtol=1e-4
            )


if __name__ == "__main__":
    common_utils.run_tests()
