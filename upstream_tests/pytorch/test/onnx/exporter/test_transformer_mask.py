# Owner(s): ["module: onnx"]
"""The transformer modules export with a mask and no is_causal hint."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Model(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.transformer = torch.nn.Transformer(8, 2, 1, 1, 16, batch_first=True)

    def forward(self, x, mask):
        return self.transformer(x, x, src_mask=mask, tgt_mask=mask)


class TransformerMaskTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_a_causal_example_leaves_the_mask_an_input(self):
        model = Model().eval()
        causal = torch.nn.Transformer.generate_square_subsequent_mask
        program = torch.onnx.export(
            model,
            (torch.randn(2, 5, 8), causal(5)),
            dynamic_shapes=({1: "length"}, {0: "length", 1: "length"}),
            dynamo=True,
            verbose=False,
        )
        for mask in (causal(5), causal(7), torch.randn(3, 3)):
            x = torch.randn(2, len(mask), 8)
            torch.testing.assert_close(
                program(x, mask)[0], model(x, mask), rtol=1e-4, atol=1e-4
            )


if __name__ == "__main__":
    common_utils.run_tests()
