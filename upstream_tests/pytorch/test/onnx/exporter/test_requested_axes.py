# Owner(s): ["module: onnx"]
"""An axis that the user asks for is dynamic, or a warning says what fixed it."""

from __future__ import annotations

import warnings

import torch
import torch.nn.functional as F
from torch.export import Dim
from torch.testing._internal import common_utils


class Call(torch.nn.Module):
    def __init__(self, function) -> None:
        super().__init__()
        self.function = function

    def forward(self, *args):
        return self.function(*args)


class ChannelsLast(torch.nn.Module):
    """At batch 1, its layout fits two memory formats and its reshapes are views."""

    def __init__(self) -> None:
        super().__init__()
        self.conv = torch.nn.Conv2d(4, 4, 1)

    def forward(self, x):
        y = self.conv(x.permute(0, 3, 1, 2))
        y = F.adaptive_avg_pool1d(y.flatten(2), 1)
        return y.transpose(0, 1).reshape(-1)


def attend(new, past, mask):
    query, keys = new[:, None], torch.cat([past, new], 1)[:, None]
    causal = bool(new.shape[1] > 1) and mask is None
    return F.scaled_dot_product_attention(query, keys, keys, mask, is_causal=causal)


def row_by_row(x):
    return sum(x[i] * i for i in range(x.shape[0]))


def single_row_apart(x):
    return x + 9 if x.shape[0] == 1 else x * 2


def mean_of_broadcast(x, y):
    z = x + y
    return z.sum(0) / z.shape[0]


def positions_and_mask(x, positions, mask):
    angles = torch.ones(positions.shape[0], 4, 1) @ positions[:, None]
    x = (x * angles.transpose(1, 2).cos())[:, None]
    scores = x @ x.transpose(2, 3) + mask
    return scores + mask.expand(x.shape[0], -1, -1, -1).sum(0)


def sum_of_broadcast_operand(x, y):
    return x + y - x.sum(0)


def randn(*shapes):
    return tuple(torch.randn(shape) for shape in shapes)


@common_utils.instantiate_parametrized_tests
class RequestedAxesTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def export(self, model, args, dynamic_shapes):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            program = torch.onnx.export(
                model.eval(),
                args,
                dynamic_shapes=dynamic_shapes,
                dynamo=True,
                verbose=False,
            )
        self.warnings = [str(w.message) for w in caught if "is fixed" in str(w.message)]
        self.assert_right(program, model, args)
        return program

    def assert_right(self, program, model, args):
        torch.testing.assert_close(program(*args)[0], model(*args))

    @common_utils.parametrize("make_axis", [str, Dim], name_fn=lambda f: f.__name__)
    def test_an_example_of_batch_one(self, make_axis):
        model, args = ChannelsLast(), randn((1, 5, 5, 4))
        program = self.export(model, args, ({0: make_axis("batch")},))
        self.assertEqual(self.warnings, [])
        self.assertEqual(str(program.model.graph.inputs[0].shape[0]), "batch")
        self.assertIs(program.exported_program.example_inputs[0][0], args[0])
        self.assert_right(program, model, randn((3, 5, 5, 4)))

    def test_a_decoding_step_with_related_axes(self):
        model = Call(attend)
        axes = ({0: "b", 1: "new"}, {0: "b", 1: "past"}, {1: "new", 2: "total"})
        program = self.export(model, randn((1, 1, 4), (1, 5, 4), (1, 1, 6)), (axes,))
        self.assertEqual(self.warnings, [])
        self.assert_right(program, model, randn((2, 3, 4), (2, 4, 4), (1, 3, 7)))

    @common_utils.parametrize("batch,axis", [(2, "batch"), (3, Dim.DYNAMIC)])
    def test_a_broadcast_axis_takes_one_or_the_other_size(self, batch, axis):
        def inputs(rows, positions, masks, n):
            return randn((rows, n, 4), (positions, n), (masks, 1, n, n))

        model, n = Call(positions_and_mask), Dim.DYNAMIC
        axes = ({0: axis, 1: n}, {0: axis, 1: n}, {0: axis, 2: n, 3: n})
        program = self.export(model, inputs(batch, 1, 1, 5), (axes,))
        self.assertEqual(self.warnings, [])
        for sizes in ((4, 4, 4), (4, 1, 4), (4, 4, 1), (4, 1, 1), (1, 1, 1)):
            self.assert_right(program, model, inputs(*sizes, 6))

    def test_the_size_of_a_broadcast_result(self):
        model, axes = Call(mean_of_broadcast), ({0: Dim("rows")}, {0: Dim("others")})
        program = self.export(model, randn((1, 3), (4, 3)), (axes,))
        names = [str(value.shape[0]) for value in program.model.graph.inputs]
        self.assertEqual(names, ["rows", "others"])
        self.assert_right(program, model, randn((1, 3), (5, 3)))
        self.assert_right(program, model, randn((5, 3), (5, 3)))
        with self.assertRaisesRegex(Exception, "shape check: axis 0"):
            program(*randn((5, 3), (1, 3)))

    def test_len_stays_symbolic(self):
        model = Call(lambda x: x / len(x))
        program = self.export(model, randn((1, 3)), (({0: Dim("rows")},),))
        self.assert_right(program, model, randn((7, 3)))

    def test_dims_with_a_fixed_sum(self):
        weight = torch.randn(2, 16)
        model = Call(lambda a, b: F.linear(torch.cat([a, b], 1), weight))
        axes = ({1: Dim("new", max=15)}, {1: Dim("past", max=15)})
        program = self.export(model, randn((2, 4), (2, 12)), (axes,))
        self.assert_right(program, model, randn((2, 9), (2, 7)))

    @common_utils.parametrize(
        "function,shapes,axis,line",
        [
            common_utils.subtest(
                (row_by_row, [(4, 3)], Dim("rows"), "for i in range"), name="loop"
            ),
            common_utils.subtest(
                (row_by_row, [(1, 3)], "rows", "for i in range"), name="loop_of_one"
            ),
            common_utils.subtest(
                (single_row_apart, [(1, 3)], "rows", "x + 9 if"), name="branch"
            ),
            common_utils.subtest(
                (sum_of_broadcast_operand, [(1, 3), (4, 3)], "rows", "x + y"),
                name="broadcast",
            ),
        ],
    )
    def test_a_fixed_axis_is_declared_and_explained(self, function, shapes, axis, line):
        axes = ({0: axis, 1: "columns"}, {0: "others", 1: "columns"})[: len(shapes)]
        program = self.export(Call(function), randn(*shapes), (axes,))
        rows, columns = program.model.graph.inputs[0].shape
        self.assertEqual((rows, str(columns)), (shapes[0][0], "columns"))
        (warning,) = self.warnings
        self.assertIn("'rows'", warning)
        self.assertIn(line, warning)


if __name__ == "__main__":
    common_utils.run_tests()
