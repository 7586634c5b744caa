# Owner(s): ["module: onnx"]
"""Two inputs may give one name to axes that the model ties together."""

from __future__ import annotations

import warnings

import torch
from torch.testing._internal import common_utils


def export(model, args=(), **options):
    """Return the program and the warnings about its axis names."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        program = torch.onnx.export(model, args, dynamo=True, verbose=False, **options)
    return program, [str(w.message) for w in caught if "will not be" in str(w.message)]


class Add(torch.nn.Module):
    def forward(self, x, y):
        return x + y


class SharedAxisNameTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_only_a_second_name_is_reported(self):
        args = (torch.randn(2, 3), torch.randn(2, 3))
        program, complaints = export(
            Add().eval(), args, dynamic_shapes=({0: "n"}, {0: "n"})
        )
        self.assertFalse(complaints, complaints)
        x, y = torch.randn(2, 5, 3)
        self.assertEqual(program(x, y)[0], x + y)
        _, complaints = export(Add().eval(), args, dynamic_shapes=({0: "n"}, {0: "m"}))
        self.assertEqual(len(complaints), 1)


if __name__ == "__main__":
    common_utils.run_tests()
