# Owner(s): ["module: onnx"]
"""A model that quantize_dynamic has converted rounds its inputs as in PyTorch."""

from __future__ import annotations

import torch
from torch import nn
from torch.ao import quantization
from torch.testing._internal import common_utils
from torch.utils import _pytree


LAYERS = {
    "linear": lambda: nn.Linear(8, 6),
    "lstm": lambda: nn.LSTM(8, 6, 2, batch_first=True),
    "gru": lambda: nn.GRU(8, 6, bidirectional=True),
    "lstm_cell": lambda: nn.LSTMCell(8, 6),
    "gru_cell": lambda: nn.GRUCell(8, 6),
    "rnn_cell": lambda: nn.RNNCell(8, 6),
}


@common_utils.instantiate_parametrized_tests
class DynamicQuantizationTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    @common_utils.parametrize(
        "kind, dtype",
        [*((kind, torch.qint8) for kind in LAYERS), ("linear", torch.float16)],
    )
    def test_other_sizes(self, kind, dtype):
        torch.manual_seed(0)
        model = nn.Sequential(LAYERS[kind]()).eval()
        model = quantization.quantize_dynamic(model, dtype=dtype)
        names = ["first"] if "cell" in kind else ["first", "second"]
        program = torch.onnx.export(
            model,
            (torch.randn(*(2, 3)[: len(names)], 8),),
            dynamic_shapes=(dict(enumerate(names)),),
            dynamo=True,
            verbose=False,
        )
        weights = [v.dtype.name for v in program.model.graph.initializers.values()]
        self.assertEqual("INT8" in weights, dtype == torch.qint8)
        # Without the reduced range, the results are more than 1e-3 apart
        y = torch.randn(*(5, 4)[: len(names)], 8)
        for x in (y, y.abs(), y * 0, y * 1e-4):
            expected = _pytree.tree_leaves(model(x))
            torch.testing.assert_close(program(x), expected, rtol=0, atol=1e-4)


if __name__ == "__main__":
    common_utils.run_tests()
