# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
from torch.onnx._internal.exporter import _testing


class TorchLibe2eTest(unittest.TestCase):
    def test_scalar_arguments_keep_every_digit_in_float64(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return (
                    torch.nn.functional.hardtanh(x, 0.1, 0.7),
                    x.addcmul(x, x, value=0.1),
                    x.addcdiv(x, x, value=0.1),
                    x.addmm(x, x, beta=0.1, alpha=0.3),
                )

        onnx_program = torch.onnx.export(
            Model().eval(),
            (torch.tensor([[0.05, 0.3], [0.9, 2.0]], dtype=torch.float64),),
            dynamo=True,
            verbose=False,
        )
        _testing.assert_onnx_program(onnx_program, rtol=1e-14, atol=0)

    def test_softplus_keeps_every_digit_of_beta_in_float64(self):
        class Model(torch.nn.Module):
            def forward(self, x):
                return torch.nn.functional.softplus(x, beta=0.1)

        x = torch.tensor([-3.0, 0.5, 300.0], dtype=torch.float64)
        onnx_program = torch.onnx.export(Model().eval(), (x,), dynamo=True, verbose=False)
        # ONNX Runtime has no Softplus for float64
        from onnx import reference

        (result,) = reference.ReferenceEvaluator(onnx_program.model_proto).run(
            None, {"x": x.numpy()}
        )
        torch.testing.assert_close(torch.tensor(result), Model()(x), rtol=1e-14, atol=0)


if __name__ == "__main__":
    unittest.main()
