# Owner(s): ["module: onnx"]
"""as_strided reads the same elements as in eager, whatever view it is given."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Apply(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, args):
        return self.function(*args)


class AsStridedStorageTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def assert_matches_eager(self, function, *args, **options):
        program = torch.onnx.export(
            Apply(function).eval(), (args,), dynamo=True, verbose=False, **options
        )
        torch.testing.assert_close(program(args), function(*args))
        return program

    def test_views(self):
        def function(x):
            views = (
                x,
                x.t(),
                x[1:],
                x[:, 1:],
                x[1],
                x.t() * 2,
                x.split(2, 1)[1],
                x[:1].expand(3, 5),
                x.t().contiguous(),
            )
            return (
                *(view.as_strided((2, 3), (4, 1)) * 2 for view in views),
                *(view.as_strided((2, 2), (1, 3), 2) * 2 for view in views),
            )

        self.assert_matches_eager(function, torch.randn(4, 5))

    def test_inputs_that_are_views(self):
        def function(*tensors):
            return tuple(x.as_strided((2, 3), (4, 1)) * 2 for x in tensors)

        self.assert_matches_eager(
            function, torch.randn(4, 5).t(), torch.randn(4, 5)[1:]
        )

    def test_dynamic_sizes(self):
        def function(x):
            rows, columns = x.shape
            views = (x.t(), x[1:], x[:, 1:], x.t() + 1)
            return tuple(
                view.as_strided((rows - 1, 2), (columns, 1)) * 2 for view in views
            )

        dynamic = ((dict.fromkeys((0, 1), torch.export.Dim.DYNAMIC),),)
        program = self.assert_matches_eager(
            function, torch.randn(4, 5), dynamic_shapes=dynamic
        )
        x = torch.randn(6, 7)
        torch.testing.assert_close(program((x,)), function(x))

    def test_an_input_with_gaps_is_refused(self):
        with self.assertRaisesRegex(
            torch.onnx.OnnxExporterError, "ONNX tensors have no storage"
        ):
            self.assert_matches_eager(
                lambda x: (x.as_strided((4,), (1,)) * 2,), torch.randn(4, 5)[:, :2]
            )


if __name__ == "__main__":
    common_utils.run_tests()
