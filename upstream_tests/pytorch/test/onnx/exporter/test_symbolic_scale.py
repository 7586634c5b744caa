# Owner(s): ["module: onnx"]
"""A scale factor that is computed from a dynamic size follows the input."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch.nn.functional import interpolate
from torch.testing._internal import common_utils


class Rescale(torch.nn.Module):
    def forward(self, x):
        scale = 8 / x.shape[2]
        return (
            F.interpolate(x, scale_factor=scale, mode="nearest"),
            F.interpolate(x, scale_factor=scale, mode="nearest-exact"),
            F.interpolate(x, scale_factor=scale, mode="bilinear"),
            F.interpolate(x, scale_factor=(scale, 1.5), mode="bicubic"),
            F.interpolate(x, None, scale, "bilinear", align_corners=True),
            F.interpolate(x[:, :, 0], scale_factor=scale, mode="linear"),
            F.interpolate(x[None], scale_factor=(1.0, scale, scale), mode="trilinear"),
            interpolate(x, scale_factor=scale, mode="bilinear"),
        )


class Double(torch.nn.Module):
    def forward(self, x):
        return F.interpolate(x, scale_factor=2, mode="bilinear")


class SymbolicScaleTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def export(self, model):
        return torch.onnx.export(
            model.eval(),
            (torch.randn(1, 2, 4, 6),),
            dynamic_shapes=({2: "h", 3: "w"},),
            dynamo=True,
            verbose=False,
        )

    def test_every_mode_at_other_sizes(self):
        model = Rescale()
        program = self.export(model)
        for size in [(4, 6), (16, 16), (1, 2), (8, 5), (5, 7), (12, 31)]:
            x = torch.randn(1, 2, *size)
            torch.testing.assert_close(program(x), model(x), atol=1e-4, rtol=1e-4)

    def test_a_constant_factor_remains_one_resize(self):
        program = self.export(Double())
        self.assertEqual([node.op_type for node in program.model.graph], ["Resize"])

    def test_a_program_that_the_user_captures(self):
        axes = dict.fromkeys((2, 3), torch.export.Dim.DYNAMIC)
        exported = torch.export.export(
            Rescale(), (torch.randn(1, 2, 4, 6),), dynamic_shapes=(axes,), strict=False
        )
        x = torch.randn(1, 2, 16, 12)
        self.assertEqual(exported.module()(x), Rescale()(x), atol=1e-4, rtol=1e-4)


if __name__ == "__main__":
    common_utils.run_tests()
