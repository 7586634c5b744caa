# Owner(s): ["module: onnx"]
"""torch.onnx.export writes a whole model into any binary file object."""

from __future__ import annotations

import io
import os
import tempfile
from unittest import mock

import onnxruntime

import torch
from torch.testing._internal import common_utils


@common_utils.instantiate_parametrized_tests
class SaveToFileObjectTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def setUp(self):
        super().setUp()
        self.model, self.x = torch.nn.Linear(64, 8).eval(), torch.randn(2, 64)

    def export(self, file=None, **options):
        return torch.onnx.export(
            self.model, (self.x,), file, dynamo=True, verbose=False, **options
        )

    @common_utils.parametrize("kind", ["open", "unnamed", "wrapper"])
    def test_the_file_holds_the_model_and_its_weights(self, kind):
        openers = {
            "open": lambda dir: open(os.path.join(dir, "model.onnx"), "w+b"),  # noqa: SIM115
            "unnamed": tempfile.TemporaryFile,
            "wrapper": tempfile.NamedTemporaryFile,
        }
        with tempfile.TemporaryDirectory() as folder, openers[kind](dir=folder) as file:
            self.export(file)
            file.seek(0)
            session = onnxruntime.InferenceSession(file.read())
        (actual,) = session.run(None, {"input": self.x.numpy()})
        self.assertEqual(torch.from_numpy(actual), self.model(self.x))

    def test_what_needs_a_path_is_refused(self):
        program, file = self.export(), io.BytesIO()
        with self.assertRaisesRegex(TypeError, "needs a file path"):
            program.save(file, external_data=True)
        with mock.patch("onnx.checker.MAXIMUM_PROTOBUF", 100):
            with self.assertRaisesRegex(ValueError, "Export to a file path"):
                self.export(file)
        self.assertEqual(file.getvalue(), b"")


if __name__ == "__main__":
    common_utils.run_tests()
