# Owner(s): ["module: onnx"]
"""An ONNXProgram is called as its model is."""

from __future__ import annotations

import torch
from torch.onnx._internal.exporter import _verification
from torch.testing._internal import common_utils


class Constants(torch.nn.Module):
    def forward(self, gain, x, mode, mask, y, flag=False):
        return x * gain - y if mode == "sub" else x


class Keywords(torch.nn.Module):
    def forward(self, x, y, skipped=None, *, parts):
        return x - 2 * y + 3 * parts["a"] - 5 * parts["b"][0] + 7 * parts["b"][1]


class Variadic(torch.nn.Module):
    def forward(self, *xs, **named):
        return xs[0] * xs[1] - xs[2] + named["p"] / named["q"]


def export(model, args, **options):
    return torch.onnx.export(model.eval(), args, dynamo=True, verbose=False, **options)


class ProgramCallTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def test_constants_may_be_passed_or_left_out_but_not_changed(self):
        x, y = torch.randn(2, 3)
        args = (3.0, x, "sub", None, y)
        program = export(Constants(), args, input_names=["first", "second"])
        expected = (Constants()(*args),)
        self.assertEqual(program(*args), expected)
        self.assertEqual(program(*args, flag=False), expected)
        self.assertEqual(program(y=y, x=x), expected)
        self.assertEqual(program(x, y), expected)
        self.assertEqual(program(second=y, first=x), expected)
        with self.assertRaisesRegex(ValueError, "'gain' is the constant 3.0"):
            program(2.0, *args[1:])
        with self.assertRaisesRegex(ValueError, "is the constant None"):
            program(3.0, x, "sub", x, y)
        with self.assertWarnsRegex(UserWarning, "without the argument 'flag'"):
            program(*args, flag=True)
        with self.assertRaisesRegex(TypeError, "Expected the inputs"):
            program(x=x)

    def test_keywords_and_dictionaries_match_by_name(self):
        x, y, a, b, c = torch.randn(5, 3)
        kwargs = {"y": y, "x": x, "parts": {"a": a, "b": (b, c)}}
        program = export(Keywords(), (), kwargs=kwargs)
        expected = (Keywords()(**kwargs),)
        parts = {"b": (b, c), "a": a}
        self.assertEqual(program(parts=parts, x=x, y=y), expected)
        self.assertEqual(program(x, y, None, parts=parts), expected)
        self.assertEqual(program(x, parts={"a": a, "b": [b, c]}, y=y), expected)
        self.assertEqual(program(y, x, a, b, c), expected)
        with self.assertRaisesRegex(TypeError, "multiple values"):
            program(x, x=x, y=y, parts=parts)

    def test_verification_keeps_keywords_that_are_out_of_order(self):
        class Difference(torch.nn.Module):
            def forward(self, x, y):
                return x - y

        x, y = torch.randn(3), torch.randn(3)
        program = export(Difference(), (), kwargs={"y": y, "x": x})
        self.assertEqual(program(x, y), (x - y,))
        for intermediates in (False, True):
            (info,) = _verification.verify_onnx_program(
                program, compare_intermediates=intermediates
            )
            self.assertEqual(info.max_abs_diff, 0)

    def test_variadic_arguments_of_an_exported_program(self):
        x, y, p, q = (torch.rand(3) + 1 for _ in range(4))
        exported = torch.export.export(Variadic(), (x, 2, y), {"p": p, "q": q})
        program = torch.onnx.export(exported, dynamo=True, verbose=False)
        self.assertEqual(program(x, 2, y, q=q, p=p), (x * 2 - y + p / q,))

    def test_a_flat_list_may_hold_the_constants(self):
        class Nested(torch.nn.Module):
            def forward(self, pair, y):
                return pair[0] * pair[1] - y

        x, y = torch.randn(2, 3)
        program = export(Nested(), ((x, 3.0), y))
        self.assertEqual(program(x, 3.0, y), (x * 3 - y,))
        self.assertEqual(program(x, y), (x * 3 - y,))


if __name__ == "__main__":
    common_utils.run_tests()
