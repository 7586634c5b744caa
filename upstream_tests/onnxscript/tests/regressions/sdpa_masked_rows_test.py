# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""A query that its mask hides from every key gives zeros, as in PyTorch."""

import math
import unittest

import parameterized
import torch
from torch.nn import functional


class Attention(torch.nn.Module):
    def forward(self, query, key, value, visible):
        bias = torch.zeros_like(visible, dtype=query.dtype)
        masks = [
            visible,
            visible[0, 0],
            visible[:, :, :1],
            bias.masked_fill(~visible, -math.inf),
            bias.float().masked_fill(~visible, -math.inf),
        ]
        if query.dtype != torch.float16:
            # A finite value hides nothing: such a row is the mean of the values
            masks.append(bias.masked_fill(~visible, torch.finfo(query.dtype).min))
        return [functional.scaled_dot_product_attention(query, key, value, m) for m in masks]


def make_inputs(batch, queries, keys, dtype=torch.float32):
    torch.manual_seed(0)
    query, key, value = (
        torch.randn(batch, 2, length, 8, dtype=dtype) for length in (queries, keys, keys)
    )
    visible = torch.rand(batch, 1, queries, keys) > 0.4
    visible[0, 0, 0] = False
    return query, key, value, visible


class MaskedRowsTest(unittest.TestCase):
    @parameterized.parameterized.expand(
        [("float32", torch.float32, 1e-5), ("float16", torch.float16, 1e-2)]
    )
    def test_hidden_rows_match_eager(self, _, dtype, tolerance):
        model = Attention().eval()
        dynamic = torch.export.Dim.DYNAMIC
        axes = {0: dynamic, 2: dynamic}
        program = torch.onnx.export(
            model,
            make_inputs(2, 3, 5, dtype),
            dynamic_shapes=(axes, axes, axes, {**axes, 3: dynamic}),
            dynamo=True,
            verbose=False,
        )
        for sizes in ((2, 3, 5), (1, 6, 4), (3, 2, 1)):
            inputs = make_inputs(*sizes, dtype)
            torch.testing.assert_close(
                list(program(*inputs)), model(*inputs), atol=tolerance, rtol=tolerance
            )

    def test_nan_in_a_visible_row_is_not_hidden(self):
        query, key, value, visible = make_inputs(2, 3, 5)
        program = torch.onnx.export(
            Attention().eval(), (query, key, value, visible), dynamo=True, verbose=False
        )
        query[1, 0, 0] = math.nan
        result = program(query, key, value, torch.ones_like(visible))[0]
        self.assertTrue(result[1, 0, 0].isnan().all())


if __name__ == "__main__":
    unittest.main()
