# Owner(s): ["module: onnx"]
"""An alias promotes its operands as the operator that it stands for does."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class AliasPromotionTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_aliases_with_mixed_dtypes(self):
        class Model(torch.nn.Module):
            def forward(self, x, n):
                return (
                    torch.divide(n, n.int() + 1),
                    torch.divide(x, n),
                    torch.divide(n, 2),
                    torch.multiply(n, x),
                    torch.multiply(n, 0.5),
                    torch.multiply(x, 2),
                    torch.subtract(n, x),
                    torch.subtract(n, 0.5),
                    torch.greater(n, x),
                    torch.greater_equal(x, n),
                    torch.less(n, x),
                    torch.less_equal(x, n),
                )

        model = Model().eval()
        program = torch.onnx.export(
            model,
            (torch.randn(4), torch.arange(4)),
            dynamic_shapes=({0: "size"}, {0: "size"}),
            dynamo=True,
            verbose=False,
        )
        for size in (4, 7):
            inputs = torch.linspace(0.5, 2.5, size), torch.arange(size)
            torch.testing.assert_close(list(program(*inputs)), list(model(*inputs)))

    def test_divide_of_one_integer_dtype_is_a_true_division(self):
        class Model(torch.nn.Module):
            def forward(self, n):
                return torch.divide(n, n + 1)

        model = Model().eval()
        program = torch.onnx.export(
            model, (torch.arange(4),), dynamo=True, verbose=False
        )
        n = torch.tensor([7, 1, 2, 9])
        torch.testing.assert_close(program(n)[0], model(n))


if __name__ == "__main__":
    common_utils.run_tests()
