# Owner(s): ["module: onnx"]
"""nn.RNN leaves a dynamic length dynamic."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


@common_utils.instantiate_parametrized_tests
class RnnDynamicLengthTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    @common_utils.parametrize(
        "options",
        [
            {"bias": False, "batch_first": True},
            {"nonlinearity": "relu", "num_layers": 2, "bidirectional": True},
        ],
    )
    def test_other_sizes(self, options):
        model = torch.nn.RNN(4, 6, **options).eval()
        program = torch.onnx.export(
            model,
            (torch.randn(2, 3, 4),),
            dynamic_shapes=({0: "a", 1: "b"},),
            dynamo=True,
            verbose=False,
        )
        layers = [node for node in program.model.graph if node.op_type == "RNN"]
        self.assertEqual(len(layers), model.num_layers)
        for x in (torch.randn(5, 7, 4), torch.randn(1, 1, 4)):
            torch.testing.assert_close(program(x), model(x), rtol=1e-4, atol=1e-4)
            torch.testing.assert_close(program.exported_program.module()(x), model(x))


if __name__ == "__main__":
    common_utils.run_tests()
