# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""scaled_dot_product_attention exports at any rank, head count and scale."""

import unittest

import parameterized
import torch
from torch.nn.functional import scaled_dot_product_attention as attend


class Ranks(torch.nn.Module):
    def forward(self, q, k, v):
        return [
            attend(q[0, 0], k[0, 0], v[0, 0]),
            attend(q[:, 0], k[:, 0], v[:, 0], is_causal=True),
            attend(q[None], k[None], v[None], q[..., :1] + k[:, :, None, :, 0]),
            attend(q, k[0, 0], v[0, 0]),
        ]


class Heads(torch.nn.Module):
    def forward(self, q, k, v):
        return [
            attend(q, k[:, :2], v[:, :2], enable_gqa=True),
            attend(q, k, v[:, :2], enable_gqa=True),
            attend(q[0], k[0, :2], v[0, :1], enable_gqa=True),
            attend(q[None], k[None, :, :2], v[None, :, :2], enable_gqa=True),
        ]


class Scales(torch.nn.Module):
    def forward(self, q, k, v):
        return [
            attend(q, k, v, scale=-0.5),
            attend(q, k, v, scale=0.0),
            attend(q, k[:, :2], v[:, :2], scale=-2.0, enable_gqa=True),
        ]


def make_inputs(batch, queries, keys):
    torch.manual_seed(0)
    return tuple(torch.randn(batch, 4, length, 8) for length in (queries, keys, keys))


class GeneralInputsTest(unittest.TestCase):
    @parameterized.parameterized.expand([(Ranks,), (Heads,), (Scales,)])
    def test_matches_eager(self, model_class):
        model = model_class().eval()
        axes = dict.fromkeys((0, 2), torch.export.Dim.DYNAMIC)
        program = torch.onnx.export(
            model, make_inputs(2, 3, 5), dynamic_shapes=[axes] * 3, dynamo=True, verbose=False
        )
        for sizes in ((2, 3, 5), (3, 6, 2)):
            inputs = make_inputs(*sizes)
            torch.testing.assert_close(
                list(program(*inputs)), model(*inputs), atol=1e-5, rtol=1e-4
            )


if __name__ == "__main__":
    unittest.main()
