# Owner(s): ["module: onnx"]
"""A program whose weights are mapped from a data file saves them."""

from __future__ import annotations

import functools
import pathlib
import tempfile

import onnx
import onnx_ir as ir
import onnxruntime

import torch
from torch.testing._internal import common_utils


X = torch.randn(2, 64)
NAME = "model.onnx"


class Model(torch.nn.Module):
    def __init__(self, scale: float) -> None:
        super().__init__()
        self.scale = scale  # Part of the graph, so that a mix matches neither model
        self.first = torch.nn.Linear(64, 64)
        self.second = torch.nn.Linear(64, 64)

    def forward(self, x):
        return self.second(self.first(x)) * self.scale


@functools.cache
def exported(which: str):
    model = Model({"old": 2.0, "new": 3.0}[which]).eval()
    program = torch.onnx.export(
        model, (X,), input_names=["x"], dynamo=True, verbose=False
    )
    return program, model(X).detach()


def save(which: str, path, external_data: bool = True) -> None:
    exported(which)[0].save(path, external_data=external_data)


def identify(model: bytes) -> str:
    session = onnxruntime.InferenceSession(model)
    actual = torch.from_numpy(session.run(None, {"x": X.numpy()})[0])
    for which in ("old", "new"):
        if torch.allclose(actual, exported(which)[1], atol=1e-4):
            return which
    return "a mix"


def load_and_identify(path) -> str:
    return identify(onnx.load(path).SerializeToString())


class SaveMappedWeightsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def setUp(self):
        super().setUp()
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
        self.path = self.folder / NAME
        exported("new")

    def test_weights_that_are_mapped_from_the_destination_stay_right(self):
        save("old", self.path)
        program = torch.onnx.ONNXProgram(ir.load(self.path), None)
        initializers = program.model.graph.initializers
        # Saving in another order moves every weight within the file
        initializers.add(initializers.pop("first.weight"))
        for _ in range(2):
            program.save(self.path, external_data=True)
            self.assertEqual(load_and_identify(self.path), "old")

        other = pathlib.Path(tempfile.mkdtemp(dir=self.folder), NAME)
        save("new", other)
        program.save(other)
        self.assertEqual(load_and_identify(other), "old")


if __name__ == "__main__":
    common_utils.run_tests()
