# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_indexing_takes_int32_indices(self):
        class Model(torch.nn.Module):
            def forward(self, x, i):
                return (
                    x[i],
                    x[:, i],
                    x[i, i.long()],
                    x.index_put((i,), x[0]),
                    x.index_put((i, i.long()[:, None]), x[0, 0], accumulate=True),
                    x.index_add(0, i, x[i]),
                )

        x = torch.randn(5, 4)
        onnx_program = torch.onnx.export(
            Model().eval(),
            (x, torch.tensor([0, 2], dtype=torch.int32)),
            dynamic_shapes=({}, {0: torch.export.Dim.DYNAMIC}),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)
        _testing.assert_onnx_program(
            onnx_program, args=(x, torch.tensor([3, 1, 0], dtype=torch.int32))
        )

    def test_index_put_takes_a_uint8_mask(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return x.index_put(((x > 0).to(torch.uint8),), x[0, 0], accumulate=True)

        onnx_program = torch.onnx.export(
            Model().eval(), (torch.randn(5, 4),), dynamo=True, verbose=False
        )
        _testing.assert_onnx_program(onnx_program)

    def test_repeat_interleave_takes_int32_repeats(self):
        class Model(torch.nn.Module):
            def forward(self, repeats):
                return torch.repeat_interleave(repeats)

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.tensor([2, 0, 3], dtype=torch.int32),),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program)


if __name__ == "__main__":
    unittest.main()
