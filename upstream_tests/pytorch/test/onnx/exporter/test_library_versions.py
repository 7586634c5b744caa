# Owner(s): ["module: onnx"]
"""A model notes the versions of the libraries that define its modules."""

from __future__ import annotations

import sys
import types

import torch
from torch.testing._internal import common_utils


class Layer(torch.nn.Module):
    __module__ = "layer_library.layers"

    def forward(self, x):
        return x.sin()


@common_utils.instantiate_parametrized_tests
class LibraryVersionsTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    @common_utils.parametrize("captured", [False, True])
    def test_the_library_of_a_submodule_is_noted(self, captured):
        model = torch.nn.Sequential(torch.nn.Linear(2, 2), Layer()).eval()
        args = (torch.randn(3, 2),)
        library = types.ModuleType("layer_library")
        library.__version__ = "1.2.3"
        source = torch.export.export(model, args, strict=False) if captured else model
        sys.modules["layer_library"] = library
        self.addCleanup(sys.modules.pop, "layer_library")
        program = torch.onnx.export(source, args, dynamo=True, verbose=False)
        self.assertEqual(
            {entry.key: entry.value for entry in program.model_proto.metadata_props},
            {"pkg.torch.onnx.library_version.layer_library": "1.2.3"},
        )
        torch.testing.assert_close(program(*args)[0], model(*args))


if __name__ == "__main__":
    common_utils.run_tests()
