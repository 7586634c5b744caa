# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_grouped_mm_multiplies_each_group_of_rows_by_its_matrix(self):
        from onnxscript.function_libs.torch_lib.ops import core

        # aten._grouped_mm traces only in bfloat16, which ONNX Runtime cannot multiply on CPU
        @torch.library.custom_op(
            "e2e_ops_tests::grouped_mm",
            mutates_args=(),
            schema="(Tensor rows, Tensor matrices, Tensor offs) -> Tensor",
        )
        def multiply(rows, matrices, offs):
            groups = torch.bucketize(torch.arange(len(rows)), offs, right=True)
            padded = torch.cat([matrices, torch.zeros_like(matrices[:1])])
            return torch.einsum("rk,rkn->rn", rows, padded[groups]).contiguous()

        multiply.register_fake(
            lambda rows, matrices, _: rows.new_empty(rows.shape[0], matrices.shape[2])
        )

        class Model(torch.nn.Module):
            def forward(self, rows, matrices, offs):
                return multiply(rows, matrices, offs)

        def make_inputs(count, offs):
            return torch.randn(count, 4), torch.randn(3, 4, 5), torch.tensor(offs).int()

        onnx_program = torch.onnx.export(
            Model().eval(),
            make_inputs(6, [1, 4, 6]),
            dynamic_shapes=({0: torch.export.Dim.DYNAMIC}, {}, {}),
            custom_translation_table={
                torch.ops.e2e_ops_tests.grouped_mm.default: core.aten_grouped_mm
            },
            dynamo=True,
            verbose=False,
        )
        for count, offs in ((6, [1, 4, 6]), (9, [0, 9, 9]), (7, [2, 2, 5])):
            _testing.assert_onnx_program(onnx_program, args=make_inputs(count, offs))


if __name__ == "__main__":
    unittest.main()
