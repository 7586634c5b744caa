# Owner(s): ["module: onnx"]
"""A graph does not rely on an int that its object's registration loses."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils
from torch.utils import _pytree


class Window:
    def __init__(self, keys, seen=None):
        self.keys, self.calls = keys, 0
        self.seen = keys.shape[0] if seen is None else seen


_pytree.register_pytree_node(
    Window,
    lambda window: ([window.keys], None),
    lambda leaves, _: Window(*leaves),
    serialized_type_name="test_registration_loses_int.Window",
    flatten_with_keys_fn=lambda w: ([(_pytree.GetAttrKey("keys"), w.keys)], None),
)


class Step(torch.nn.Module):
    def __init__(self, uses="seen", size=8):
        super().__init__()
        self.uses, self.size = uses, size

    def forward(self, x, window):
        y = x * (torch.arange(x.shape[0]) + getattr(window, self.uses))
        window.seen += x.shape[0]
        window.calls += 1
        keys = torch.cat([window.keys, y])
        window.keys = keys[-self.size :] if self.size else keys
        return window.keys


def export(model, window):
    return torch.onnx.export(
        model.eval(),
        (torch.randn(3), window),
        input_names=["x", "keys"],
        dynamic_axes={"x": {0: "new"}, "keys": {0: "past"}},
        dynamo=True,
        verbose=False,
    )


class RegistrationLosesIntTest(common_utils.TestCase):
    def check(self, program, model, new, past):
        x, keys = torch.randn(new), torch.randn(past)
        self.assertEqual(program(x, keys)[0], model(x, Window(keys)))

    def test_count_is_used_until_the_window_is_full(self):
        with self.assertWarnsRegex(UserWarning, r"reached 8\. window\.seen"):
            program = export(Step(), Window(torch.randn(4)))
        for new, past in ((20, 0), (1, 7)):
            self.check(program, Step(), new, past)
        with self.assertRaisesRegex(Exception, "shape check"):
            program(torch.randn(1), torch.randn(8))

    def test_count_that_survives_and_one_that_is_not_used_are_accepted(self):
        model = Step(size=None)
        self.check(export(model, Window(torch.randn(4))), model, 2, 30)

    def test_lost_int_that_is_used_is_refused_by_name(self):
        with self.assertRaisesRegex(torch.onnx.OnnxExporterError, r"window\.calls"):
            export(Step("calls", size=None), Window(torch.randn(4)))

    def test_example_that_has_lost_its_count_is_refused_by_name(self):
        with self.assertRaisesRegex(torch.onnx.OnnxExporterError, r"window\.seen"):
            export(Step(), Window(torch.randn(8), seen=11))


if __name__ == "__main__":
    common_utils.run_tests()
