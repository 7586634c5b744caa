# Owner(s): ["module: onnx"]
"""A dict in the last place is an argument when it cannot be the keywords."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Batch(torch.nn.Module):
    def forward(self, batch):
        return batch["image"] - batch["mean"]


class Either(torch.nn.Module):
    def forward(self, x, extra=None, shift=0):
        return x + shift if extra is None else x * extra["shift"]


class TrailingDictArgumentTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_dict_that_fits_no_keywords_is_an_argument(self):
        def batch(rows):
            return {"image": torch.randn(rows, 3), "mean": torch.randn(3)}

        program = torch.onnx.export(
            Batch().eval(),
            (batch(2),),
            dynamic_shapes=({"image": {0: "rows"}, "mean": None},),
            dynamo=True,
            verbose=False,
        )
        inputs = batch(5)
        self.assertEqual(program(inputs)[0], Batch()(inputs))

    def test_dict_that_fits_the_keywords_still_stands_for_them(self):
        x, shift = torch.randn(3), torch.randn(3)
        args = (x, {"shift": shift})
        program = torch.onnx.export(Either().eval(), args, dynamo=True, verbose=False)
        self.assertEqual(program(x, shift=shift)[0], x + shift)


if __name__ == "__main__":
    common_utils.run_tests()
