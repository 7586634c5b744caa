# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""_grouped_mm with offsets multiplies each group of rows by its own matrix."""

import unittest

import torch

from onnxscript.function_libs.torch_lib.ops import core


# aten._grouped_mm traces only in bfloat16, which ONNX Runtime cannot multiply on CPU
@torch.library.custom_op("grouped_mm_offsets_test::multiply", mutates_args=())
def multiply(rows: torch.Tensor, matrices: torch.Tensor, offs: torch.Tensor) -> torch.Tensor:
    groups = torch.bucketize(torch.arange(len(rows)), offs, right=True)
    padded = torch.cat([matrices, torch.zeros_like(matrices[:1])])
    return torch.einsum("rk,rkn->rn", rows, padded[groups]).contiguous()


@multiply.register_fake
def _(rows, matrices, offs):
    return rows.new_empty(rows.shape[0], matrices.shape[2])


class Experts(torch.nn.Module):
    def forward(self, rows, matrices, offs):
        return multiply(rows, matrices, offs)


def make_inputs(count, offs):
    return torch.randn(count, 4), torch.randn(3, 4, 5), torch.tensor(offs, dtype=torch.int32)


class GroupedMmOffsetsTest(unittest.TestCase):
    def test_matches_a_product_for_each_row(self):
        model = Experts().eval()
        program = torch.onnx.export(
            model,
            make_inputs(6, [1, 4, 6]),
            dynamic_shapes=({0: torch.export.Dim.DYNAMIC}, {}, {}),
            custom_translation_table={
                torch.ops.grouped_mm_offsets_test.multiply.default: core.aten_grouped_mm
            },
            dynamo=True,
            verbose=False,
        )
        for count, offs in ((6, [1, 4, 6]), (9, [0, 9, 9]), (7, [2, 2, 5])):
            inputs = make_inputs(count, offs)
            torch.testing.assert_close(program(*inputs)[0], model(*inputs))


if __name__ == "__main__":
    unittest.main()
