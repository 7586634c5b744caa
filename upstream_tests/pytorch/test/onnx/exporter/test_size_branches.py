# Owner(s): ["module: onnx"]
"""A graph is right at every size that has a trace, and refuses the others."""

from __future__ import annotations

import contextlib
import functools
import io
import itertools
import math
import random
import threading
import unittest
import warnings
from unittest import mock

import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as ort_errors
from onnxscript import ir

import torch
import torch.nn.functional as F
from torch._subclasses import fake_tensor
from torch.export import Dim
from torch.onnx._internal.exporter import _capture_strategies
from torch.testing._internal import common_utils


class Call(torch.nn.Module):
    def __init__(self, function) -> None:
        super().__init__()
        self.function = function

    def forward(self, *args):
        return self.function(*args)


def on_rows(function):
    return Call(lambda x: function(x, x.shape[0]))


def randn(*shapes):
    return tuple(torch.randn(shape) for shape in shapes)


def operators(program, op_type):
    return [n for n in program.model.graph.all_nodes() if n.op_type == op_type]


def checks(program):
    return [n for n in operators(program, "Reshape") if "shape check" in (n.name or "")]


class _Case(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def export(self, model, args=(), dynamic_shapes=None, **options):
        if isinstance(model, Call) and dynamic_shapes is not None:
            dynamic_shapes = (dynamic_shapes,)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            program = torch.onnx.export(
                model,
                args,
                dynamic_shapes=dynamic_shapes,
                dynamo=True,
                verbose=False,
                **options,
            )
        texts = (str(warning.message) for warning in caught)
        self.warnings = [t for t in texts if "is fixed" in t or "refuses the" in t]
        return program

    def assert_right(self, program, model, *args):
        expected = model(*args)
        expected = expected if isinstance(expected, tuple) else (expected,)
        torch.testing.assert_close(program(*args), expected, atol=1e-4, rtol=1e-4)

    def assert_accepts_only(self, program, model, sizes):
        for size in range(1, 14):
            x = torch.randn(size, 3)
            if size in sizes:
                self.assert_right(program, model, x)
            else:
                with self.assertRaisesRegex(Exception, "ONNXRuntimeError"):
                    program(x)


def attend(x, n):
    x = x[None, None]
    return F.scaled_dot_product_attention(x, x, x, is_causal=bool(n > 1))


def pad_to_four(x, n):
    if (padding := (4 - n % 4) % 4) > 0:
        x = F.pad(x, (0, 0, 0, padding))
    x = x.softmax(0)
    return x[:n] if padding > 0 else x


def crop_to_length(x, n):
    x = F.pad(x, (0, 0, 0, padding := n % 3 + n % 2)).softmax(0)
    return x[:n].contiguous() if padding > 0 else x


def at_most_ten(x, n):
    if n > 10:
        raise ValueError("too long")
    return x.sin()


SHORTCUTS = {
    "contiguous": lambda x, n: (x.t().contiguous() if n > 5 else x.t()).sin(),
    "one_key": attend,
    "pad_of_zero": pad_to_four,
    "full_slice": crop_to_length,
    "same_either_way": lambda x, n: x.sin() if n == 8 else x.sin(),
    "squeeze_of_the_result": lambda x, n: x.sum(1, keepdim=True).squeeze().sigmoid(),
    "pooled_length": lambda x, n: F.max_pool2d(x[None], 2, 2, 1, ceil_mode=True),
}
BRANCHES = {
    "parity": lambda x, n: x * 2 if n > 4 and n % 3 else x + 9,
    "size_one": lambda x, n: x * 9 if n == 1 else x * 2,
    "one_size": lambda x, n: x.view(2, 4, 3).sum(0) if n == 8 else x,
    "equal_at_the_threshold": lambda x, n: (
        x[-6:] if n > 6 else F.pad(x, (0, 0, 0, 6 - n))
    ),
    "remainder": lambda x, n: x.tensor_split(3)[0].sum(0),
    "squeeze": lambda x, n: x / x.squeeze(0).shape[0],
    "squeeze_and_back": lambda x, n: x.squeeze(0).softmax(0).view(-1, 3),
    "length_of_a_slice": lambda x, n: (x if n > 6 else x) / x[:6].shape[0],
    "constants": lambda x, n: x * torch.tensor([1.0, 2, 3] if n > 4 else [7.0, 8, 9]),
    "several_results": lambda x, n: (x + 1, x.sum(0)) if n < 4 else (x, x.mean(0)),
    "tuple_result": lambda x, n: x.topk(3 if n >= 3 else n, 0)[0],
    "before_a_cond": lambda x, n: torch.cond(
        x.sum() > 0, lambda x: x.sin(), lambda x: x.cos(), (x * 2 if n > 4 else x,)
    ),
    "float": lambda x, n: x * 2 if n / 3 > 1.9 else x + 9,
    "size_on_one_side": lambda x, n: x.t().t().cumsum(0) if n == 5 else x / n,
    "full_slice_on_one_side": lambda x, n: (x[:6] if n <= 6 else x) * 2,
    "folded_on_a_fixed_side": lambda x, n: x + torch.zeros(()) if n == 1 else x[-4:],
    "division_by_zero": lambda x, n: x * 2 if n > 4 and 12 % (n - 4) == 0 else x,
}
# The model, and the sizes up to 13 that a trace at size 8 leads to.
REFUSALS = {
    "pieces": (lambda x, n: torch.stack([p.sum() for p in x.split(4)]), [5, 6, 7, 8]),
    "floats": (lambda x, n: x[: int(n / 3)] * int(n**0.5), [6, 7, 8]),
    "input_not_read": (lambda x, n: torch.arange(int(math.ceil(n / 2))), [7, 8]),
    "rank": (lambda x, n: x > 0 if n > 4 else x[0] > 0, range(5, 14)),
    "squeeze": (lambda x, n: x.squeeze(0), range(2, 14)),
    "data": (lambda x, n: x if n > 4 or x.sum() > 0 else -x, range(5, 14)),
}


@common_utils.instantiate_parametrized_tests
class BothSidesTest(_Case):
    def export_rows(self, model, rows=8, axis="frames", **options):
        return self.export(model, (torch.zeros(rows, 3),), ({0: axis},), **options)

    @common_utils.parametrize("rows", [8, 7])
    @common_utils.parametrize("case", list(SHORTCUTS))
    def test_a_shortcut_leaves_nothing_in_the_graph(self, case, rows):
        model = on_rows(SHORTCUTS[case])
        program = self.export_rows(model, rows)
        self.assertEqual(operators(program, "If") + checks(program) + self.warnings, [])
        self.assert_accepts_only(program, model, range(1, 14))

    @common_utils.parametrize("rows", [8, 1])
    @common_utils.parametrize("case", list(BRANCHES))
    def test_a_branch_is_right_at_every_size(self, case, rows):
        model = on_rows(BRANCHES[case])
        program = self.export_rows(model, rows)
        self.assertEqual(checks(program) + self.warnings, [])
        self.assert_accepts_only(program, model, range(1, 14))

    @common_utils.parametrize("case", list(REFUSALS))
    def test_sizes_without_a_trace_are_refused_and_named(self, case):
        function, sizes = REFUSALS[case]
        model = on_rows(function)
        with contextlib.redirect_stderr(io.StringIO()) as printed:
            program = self.export_rows(model)
        self.assertNotIn("def forward", printed.getvalue())
        self.assertRegex(self.warnings[0], r"frames.*test_size_branches\.py:\d+")
        self.assertEqual(len(checks(program)), 1)
        self.assert_accepts_only(program, model, sizes)

    @unittest.skipIf(torch.__version__ < "2.11", "No output can be a constant.")
    @common_utils.parametrize("rows", [8, 1])
    def test_an_int_result_is_a_size_on_one_side_and_a_number_on_another(self, rows):
        model = on_rows(lambda x, n: (x * 2, n, 3) if n > 1 else (x + 9, 1, 4))
        program = self.export_rows(model, rows)
        self.assertEqual(checks(program) + self.warnings, [])
        for x in randn((1, 3), (5, 3)):
            self.assertEqual(program(x), tuple(map(torch.as_tensor, model(x))))

    def test_sizes_that_the_model_rejects_need_no_check(self):
        model = on_rows(at_most_ten)
        program = self.export_rows(model)
        self.assertEqual(operators(program, "If") + checks(program) + self.warnings, [])
        self.assert_right(program, model, torch.randn(10, 3))

    def test_a_side_outside_of_the_declared_range_is_refused(self):
        model = on_rows(lambda x, n: x * 2 if n > 4 else x + 9)
        program = self.export_rows(model, axis=Dim("frames", min=5, max=10))
        self.assertEqual(operators(program, "If"), [])
        self.assert_accepts_only(program, model, range(5, 14))

    @common_utils.parametrize("optimize", [True, False])
    def test_the_layers_around_a_branch_are_shared(self, optimize):
        first, last = torch.nn.Linear(3, 3), torch.nn.Linear(3, 3)

        def forward(x):
            x = first(x)
            return last(x.cumsum(0) if x.shape[0] > 4 else x.flip(0).tanh())

        model = Call(forward)
        model.layers = torch.nn.ModuleList([first, last])
        program = self.export_rows(model, optimize=optimize)
        self.assertEqual(len(operators(program, "If")), 1)
        self.assertEqual(
            [node.op_type for node in program.model.graph].count("Gemm"), 2
        )
        self.assertLessEqual(
            model.state_dict().keys(), program.model.graph.initializers.keys()
        )
        self.assert_accepts_only(program, model, range(1, 14))

    def test_independent_branches_do_not_nest(self):
        def forward(x):
            x = (x.cumsum(0) * x.shape[0] if x.shape[0] > 4 else x.flip(0)).sin()
            return x[:, 1:] if x.shape[1] % 2 else x.softmax(1)

        model = Call(forward)
        program = self.export(model, randn((8, 3)), ({0: "rows", 1: "columns"},))
        self.assertEqual(len(operators(program, "If")), 2)
        self.assertEqual(operators(program, "And") + operators(program, "Or"), [])
        for shape in itertools.product((2, 7), (4, 5)):
            self.assert_right(program, model, torch.randn(shape))

    def test_random_numbers_of_one_side_are_drawn_once(self):
        def forward(x, n):
            if n > 4:
                x = x + (noise := torch.rand_like(x))
            x = -x
            return x + noise if n > 4 else x

        program = self.export_rows(model := on_rows(forward))
        self.assertEqual(len(operators(program, "RandomUniformLike")), 1)
        self.assert_accepts_only(program, model, range(1, 14))

    def test_an_empty_tensor_hides_no_branch_in_torch(self):
        code = (lambda x, n: x.sin() if n > 4 else x.cos()).__code__
        in_torch = type(on_rows)(code, {"__name__": "torch.nn.functional"})
        model = on_rows(lambda x, n: in_torch(torch.cat([x.new_zeros(0, 3), x]), n))
        self.assert_accepts_only(self.export_rows(model), model, range(1, 14))

    def test_a_shortcut_in_one_layer_is_not_assumed_for_another(self):
        def forward(x, n):
            for limit, width in ((5, 0), (4, 0), (3, 1)):
                x = x if n > limit else F.pad(x, (0, width))
            return x.sin()

        exploring = "torch.onnx._internal.exporter._size_branches._exploring"
        with mock.patch.multiple(exploring, _FEW_TRACES=0, _FEW_NODES=0):
            program = self.export_rows(model := on_rows(forward))
        self.assert_accepts_only(program, model, range(1, 14))

    def test_a_draft_capture_accepts_the_size_of_its_example(self):
        model = on_rows(lambda x, n: x[: torch.tensor(3 * n / 4).ceil().long()])
        draft = _capture_strategies.TorchExportDraftExportStrategy
        with mock.patch.object(_capture_strategies, "CAPTURE_STRATEGIES", (draft,)):
            program = self.export_rows(model)
        self.assertEqual(checks(program), [])
        self.assert_right(program, model, torch.randn(8, 3))

    def test_outputs_have_the_names_of_the_example_s_side(self):
        model = on_rows(lambda x, n: x.sin() if n == 1 else x.cos())
        names = [self.export_rows(model, n).model.graph.outputs[0].name for n in (1, 8)]
        self.assertEqual(names, ["sin", "cos"])

    def test_the_joined_program_runs_on_both_sides(self):
        model = on_rows(lambda x, n: x if n > 4 else x.flip(0))
        joined = self.export_rows(model).exported_program.module()
        for x in randn((8, 3), (3, 3)):
            self.assertEqual(joined(x), model(x))

    def test_the_check_folds_once_the_axis_is_fixed(self):
        program = self.export_rows(on_rows(REFUSALS["rank"][0]))
        self.assertEqual(checks(program)[0].name, "shape check: frames > 4")
        program.model.graph.inputs[0].shape = ir.Shape([7, 3])
        program.optimize()
        self.assertEqual(checks(program), [])

    @common_utils.parametrize("reload", [False, True])
    def test_a_program_captured_by_the_user_is_checked(self, reload):
        model = on_rows(lambda x, n: x * 2 if 4 < n < 11 else x + 9)
        captured = torch.export.export(
            model,
            (torch.randn(8, 3),),
            dynamic_shapes=(({0: Dim.AUTO},),),
            strict=False,
        )
        if reload:
            torch.export.save(captured, file := io.BytesIO())
            file.seek(0)
            captured = torch.export.load(file)
        program = self.export(captured)
        self.assertIn("shape[0]", self.warnings[0])
        self.assert_accepts_only(program, model, range(5, 11))

    def test_a_decoding_step_with_related_axes(self):
        def step(new, past, mask):
            query, keys = new[:, None], torch.cat([past, new], 1)[:, None]
            if past.shape[1] == 0:
                query = query * 2
            return F.scaled_dot_product_attention(query, keys, keys, mask)

        model = Call(step)
        axes = ({0: "b", 1: "new"}, {0: "b", 1: "past"}, {1: "new", 2: "total"})
        program = self.export(model, randn((1, 1, 4), (1, 5, 4), (1, 1, 6)), axes)
        self.assertEqual(self.warnings, [])
        for new, past in ((3, 4), (1, 9), (4, 0)):
            shapes = (2, new, 4), (2, past, 4), (1, new, new + past)
            self.assert_right(program, model, *randn(*shapes))

    @common_utils.parametrize("seed", range(8))
    def test_generated_models(self, seed):
        rng = random.Random(seed)

        def condition():
            k = rng.randint(2, 6)
            return rng.choice(
                [
                    lambda a, b: a > k,
                    lambda a, b: b <= k,
                    lambda a, b: a % 2 == k % 2,
                    lambda a, b: b % 3 != k % 3,
                    lambda a, b: a == 1,
                    lambda a, b: b > 1,
                    lambda a, b: a < b,
                    lambda a, b: a * b > 4 * k,
                ]
            )

        def step(depth):
            if depth == 0:
                return rng.choice(
                    [
                        lambda x: x,
                        lambda x: x.cumsum(1) + 1,
                        lambda x: x.contiguous() * x.shape[0],
                        lambda x: x[:, :3] - 2,
                        lambda x: F.pad(x, (0, 1), value=3),
                        lambda x: x.flip(0).reshape(x.shape[1], -1) / 2,
                    ]
                )
            test, yes, no = condition(), step(depth - 1), step(rng.randrange(depth))
            return lambda x: yes(x) if test(*x.shape) else no(x)

        steps = [step(2), step(1)]
        model = Call(lambda x: functools.reduce(lambda x, f: f(x), steps, x))
        example = torch.full((rng.randint(1, 7), rng.randint(1, 7)), seed % 2.0)
        axis = Dim if seed % 4 > 1 else str
        program = self.export(model, (example,), ({0: axis("a"), 1: axis("b")},))
        if torch.__version__ >= "2.12":  # Earlier releases lose the length of a slice.
            self.assertEqual(self.warnings, [])
        session = onnxruntime.InferenceSession(program.model_proto.SerializeToString())
        for shape in itertools.product(range(1, 9), repeat=2):
            x = torch.randn(shape)
            try:
                (result,) = session.run(None, {"args_0": x.numpy()})
            except (ort_errors.Fail, ort_errors.InvalidArgument) as error:
                self.assertRegex(str(error), "shape check|Got invalid dimensions")
                self.assertTrue(self.warnings and shape != example.shape)
                continue
            torch.testing.assert_close(
                torch.from_numpy(result), model(x), atol=1e-4, rtol=1e-4
            )


def mean_of_broadcast(x, y):
    z = x + y
    return z.sum(0) / z.shape[0] + x.sum(0) * y.shape[0]


def first_row(x):
    return x.squeeze(0)


def row_by_row(x):
    return sum(x[i] * i for i in range(x.shape[0]))


@common_utils.instantiate_parametrized_tests
class AxesTest(_Case):
    @common_utils.parametrize("make_axis", [str, Dim], name_fn=lambda f: f.__name__)
    def test_an_example_of_batch_one(self, make_axis):
        def channels_last(x):
            y = model.conv(x.permute(0, 3, 1, 2))
            return F.adaptive_avg_pool1d(y.flatten(2), 1).transpose(0, 1).reshape(-1)

        model, args = Call(channels_last), randn((1, 5, 5, 4))
        model.conv = torch.nn.Conv2d(4, 4, 1)
        program = self.export(model, args, ({0: make_axis("batch")},))
        self.assertEqual(self.warnings, [])
        self.assertEqual(str(program.model.graph.inputs[0].shape[0]), "batch")
        self.assertIs(program.exported_program.example_inputs[0][0], args[0])
        for batch in (1, 3):
            self.assert_right(program, model, *randn((batch, 5, 5, 4)))

    @common_utils.parametrize("rows", [1, 4])
    def test_axes_that_broadcast(self, rows):
        model, axes = Call(mean_of_broadcast), ({0: Dim("rows")}, {0: Dim("others")})
        program = self.export(model, randn((rows, 3), (4, 3)), axes)
        for a, b in ((1, 5), (5, 5), (5, 1), (1, 1)):
            self.assert_right(program, model, *randn((a, 3), (b, 3)))

    def test_unnamed_axes_that_broadcast_have_to_stay_equal(self):
        model = Call(mean_of_broadcast)
        program = self.export(model, randn((4, 3), (4, 3)), ({0: Dim.AUTO},) * 2)
        self.assertIn("z = x + y", self.warnings[0])
        self.assert_right(program, model, *randn((5, 3), (5, 3)))
        with self.assertRaisesRegex(Exception, "shape check"):
            program(*randn((1, 3), (5, 3)))

    @common_utils.parametrize("a,b", [(3, 5), (5, 3)])
    def test_the_length_of_a_slice_up_to_another_axis(self, a, b):
        def forward(x, y):
            x = (x if x.shape[0] <= y.shape[0] else x)[: y.shape[0]]
            return x / x.shape[0]

        model = Call(forward)
        program = self.export(model, randn(a, b), ({0: "a"}, {0: "b"}))
        for sizes in ((3, 5), (5, 3), (4, 4)):
            self.assert_right(program, model, *randn(*sizes))

    def test_a_side_that_requires_a_size_of_another_axis(self):
        def window(x, keys, seen):
            length = 7 if seen >= 8 else seen
            return torch.cat([keys, x]) * torch.arange(length + x.shape[0])

        model, axes = Call(window), ({0: "new"}, {0: "past"}, Dim.DYNAMIC)
        program = self.export(model, (*randn(3, 4), 4), axes)
        self.assertEqual(self.warnings, [])
        for new, seen in ((5, 0), (1, 7), (1, 8), (2, 30)):
            self.assert_right(program, model, *randn(new, min(seen, 7)), seen)

    def test_an_axis_named_as_a_sum_decides_a_branch(self):
        def masked(x, keys, mask):
            y = torch.cat([keys, x])
            if (missing := y.shape[0] - mask.shape[0]) > 0:
                mask = torch.cat([mask, mask.new_zeros(missing)])
            return y * mask[: y.shape[0]]

        model, axes = Call(masked), ({0: "new"}, {0: "past"}, {0: "past + new"})
        program = self.export(model, randn(3, 4, 7), axes)
        self.assertEqual(operators(program, "If") + self.warnings, [])
        for new, past in ((5, 0), (1, 9)):
            self.assert_right(program, model, *randn(new, past, past + new))

    def test_a_convolutional_network_has_no_branch_on_the_image_size(self):
        model = torch.nn.Sequential(
            torch.nn.Conv2d(3, 4, 7, 2, 3),
            torch.nn.BatchNorm2d(4),
            torch.nn.MaxPool2d(3, 2, 1),
            torch.nn.Conv2d(4, 4, 3, 2, 1),
            torch.nn.BatchNorm2d(4),
            torch.nn.Conv2d(4, 4, 3, 1, 1),
            torch.nn.BatchNorm2d(4),
        ).eval()
        axes = ({0: "batch", 2: "height", 3: "width"},)
        program = self.export(model, randn((2, 3, 32, 40)), axes)
        self.assertEqual(operators(program, "If") + checks(program) + self.warnings, [])
        self.assert_right(program, model, *randn((1, 3, 9, 50)))

    def test_a_kernel_s_question_with_guards_suppressed_is_no_assumption(self):
        def forward(x, n):
            with n.node.shape_env.suppress_guards():
                (n // 4).node.guard_int("kernel.cpp", 0)
            return x.sin()

        program = self.export(on_rows(forward), randn((8, 3)), ({0: "rows"},))
        self.assertEqual(checks(program) + self.warnings, [])
        self.assert_right(program, torch.sin, torch.randn(13, 3))

    def test_sizes_of_a_square_need_no_if_of_their_own(self):
        def forward(x):
            tokens = x.flatten()[0:]
            tokens = tokens if x.shape[0] == x.shape[1] else tokens.cumsum(0)
            return tokens.sin() / tokens.shape[0]

        model = Call(forward)
        program = self.export(model, randn((4, 4)), ({0: "height", 1: "width"},))
        self.assertEqual(checks(program) + self.warnings, [])
        self.assertEqual(len(operators(program, "If")), 1)
        for shape in ((3, 3), (2, 5)):
            self.assert_right(program, model, torch.randn(shape))

    def test_len_stays_symbolic(self):
        model = Call(lambda x: x / len(x) if x.shape[0] < 6 else x)
        program = self.export(model, randn((1, 3)), ({0: Dim("rows")},))
        self.assert_accepts_only(program, model, range(1, 14))

    def test_dims_with_a_fixed_sum(self):
        weight = torch.randn(2, 16)
        model = Call(lambda a, b: F.linear(torch.cat([a, b], 1), weight))
        axes = ({1: Dim("new", max=15)}, {1: Dim("past", max=15)})
        program = self.export(model, randn((2, 4), (2, 12)), axes)
        self.assert_right(program, model, *randn((2, 9), (2, 7)))

    def test_a_branch_on_a_derived_dim(self):
        model = on_rows(lambda x, n: x * 2 if n > 6 else x + 9)
        program = self.export(model, randn((8, 3)), ({0: 2 * Dim("half")},))
        for rows in (4, 6, 8, 12):
            self.assert_right(program, model, torch.randn(rows, 3))

    def test_a_dim_is_not_narrowed_to_the_multiples_that_torch_suggests(self):
        def forward(x, n):
            length = 2 * ((n // 2 - 1) // 2 + 1) - 1
            y = x.new_ones(length) * (2 if length <= 7 else 3)
            return y / y.shape[0]

        model = on_rows(forward)
        program = self.export(model, randn((12, 3)), ({0: Dim("rows")},))
        for rows in range(4, 20):
            self.assert_right(program, model, torch.randn(rows, 3))

    def test_a_dim_whose_bound_the_solver_cannot_state(self):
        model = on_rows(lambda x, n: x * 2 if 2 * n - 1 > 4 else x + 9)
        program = self.export(model, randn((8, 3)), ({0: Dim("rows")},))
        self.assert_accepts_only(program, model, range(1, 14))

    def test_a_side_at_which_every_axis_is_one(self):
        model = Call(lambda x: x.softmax(0) if x.numel() > 1 else x + 9)
        program = self.export(model, randn((2, 5, 3)), ({0: "a", 1: "b", 2: "c"},))
        for shape in itertools.product((1, 4), repeat=3):
            self.assert_right(program, model, torch.randn(shape))

    @unittest.skipIf("2.10" <= torch.__version__ < "2.12", "The length is unbacked.")
    @common_utils.parametrize("index", [0, 1])
    def test_a_remainder_of_an_axis_that_two_inputs_share(self, index):
        def forward(*inputs):
            x = inputs[index]
            x = x[:, : x.shape[0] + 1].tensor_split(2, 1)[0]
            return x / x.shape[1] + x.shape[0]

        model, axes = Call(forward), ({0: Dim("rows"), 1: Dim("columns")},) * 2
        program = self.export(model, randn((4, 12), (4, 12)), axes)
        for shape in itertools.product((4, 5), (4, 5, 12)):
            self.assert_right(program, model, *randn(shape, shape))

    def test_a_branch_on_an_integer(self):
        model = Call(lambda x, n: x * n if n > 3 else x - n)
        program = self.export(model, (torch.randn(3), 5), (None, Dim.DYNAMIC))
        for n in (2, 3, 4, 9):
            self.assert_right(program, model, torch.randn(3), n)

    @common_utils.parametrize(
        "function,rows,axis,line",
        [
            common_utils.subtest((row_by_row, 4, Dim("rows"), "for i in"), name="loop"),
            common_utils.subtest(
                (row_by_row, 1, "rows", "for i in"), name="loop_of_one"
            ),
            common_utils.subtest((first_row, 1, "rows", "self.function"), name="rank"),
        ],
    )
    def test_a_fixed_axis_is_declared_and_explained(self, function, rows, axis, line):
        model = Call(function)
        program = self.export(model, randn((rows, 3)), ({0: axis, 1: "columns"},))
        shape = program.model.graph.inputs[0].shape
        self.assertEqual((shape[0], str(shape[1])), (rows, "columns"))
        self.assertRegex(self.warnings[0], f"'rows' is fixed at {rows}.*{line}")
        self.assert_right(program, model, torch.randn(rows, 5))


class Stateful(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(3))
        self.lock = threading.Lock()  # It cannot be copied.
        self.runs, self.stats = 0, {"draw": 0.0}

    def forward(self, x):
        self.runs += 1
        self.stats["draw"] += random.random()
        self.mean.mul_(0.9).add_(x.mean(0))
        return (x.cumsum(0) if x.shape[0] > 4 else x) * self.runs


@functools.cache
def table(width):
    values = torch.zeros(width)
    values[::2] = 2
    return values


class NoSideEffectsTest(_Case):
    def test_the_model_is_left_as_one_capture_leaves_it(self):
        states = []
        for shapes in (None, ({0: "rows"},)):
            model, seen = Stateful().eval(), []
            model.register_forward_pre_hook(
                lambda _, args, seen=seen: seen.extend(args)
            )
            random.seed(0)
            program = self.export(model, randn((8, 3)), shapes)
            states.append((model.runs, model.stats, random.random()))
            self.assertFalse(model.mean.any())
            self.assertTrue(all(map(fake_tensor.is_fake, seen)))
        self.assertEqual(states[0], states[1])
        self.assert_right(program, Stateful(), torch.randn(3, 3))

    @unittest.skipIf(torch.__version__ < "2.10", "It cannot be functionalized.")
    def test_a_parameter_that_the_model_updates_keeps_its_value(self):
        def forward(x, n):
            model.mean.mul_(0.9).add_(x.mean(0))
            return (x.cumsum(0) if n > 4 else x) - model.mean

        model = on_rows(forward)
        model.mean = torch.nn.Parameter(torch.zeros(3), requires_grad=False)
        program = self.export(model, randn((8, 3)), ({0: "rows"},))
        self.assertFalse(model.mean.any())
        self.assert_right(program, model, torch.randn(3, 3))

    def test_a_shortcut_takes_one_capture_although_an_argument_changes(self):
        captures = []

        def step(state):
            state["steps"].append(x := state["steps"][-1] * 2)
            return attend(x, x.shape[0])

        model = Call(step)
        model.register_forward_pre_hook(lambda *_: captures.append(None))
        shapes = ({"steps": [{0: "rows"}]},)
        program = self.export(model, ({"steps": [torch.randn(8, 3)]}, {}), shapes)
        self.assertEqual(len(captures), 1)
        x = torch.randn(1, 3)
        self.assertEqual(program({"steps": [x]})[0], step({"steps": [x]}))

    def test_a_global_cache_serves_every_side(self):
        self.addCleanup(table.cache_clear)
        model = on_rows(lambda x, n: x * table(3) if n > 4 else x + table(3))
        program = self.export(model, randn((8, 3)), ({0: "rows"},))
        table.cache_clear()
        self.assert_accepts_only(program, model, range(1, 14))

    def test_a_model_on_the_meta_device(self):
        def build():
            model = on_rows(lambda x, n: model.linear(x if n % 2 else x.flip(0)))
            model.linear = torch.nn.Linear(3, 3)
            return model

        with torch.device("meta"):
            empty, args = build(), randn((8, 3))
        program = self.export(empty, args, ({0: "rows"},), optimize=False)
        program.apply_weights((model := build()).state_dict())
        self.assert_accepts_only(program, model, range(1, 14))


if __name__ == "__main__":
    common_utils.run_tests()
