# Owner(s): ["module: onnx"]
"""An LSTM with proj_size is right for other lengths."""

from __future__ import annotations

import torch
from torch.nn.utils import rnn
from torch.testing._internal import common_utils
from torch.utils import _pytree


class Model(torch.nn.Module):
    def __init__(self, **options) -> None:
        super().__init__()
        self.lstm = torch.nn.LSTM(4, 6, proj_size=3, batch_first=True, **options)

    def forward(self, x, lengths, h, c):
        x, state = self.lstm(rnn.pack_padded_sequence(x, lengths, True, False), (h, c))
        return rnn.pad_packed_sequence(x)[0], state


@common_utils.instantiate_parametrized_tests
class PackedLstmProjectionTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    @common_utils.parametrize(
        "states, options",
        [
            (4, {"num_layers": 2, "bidirectional": True}),
            (1, {"bias": False}),
        ],
    )
    def test_other_lengths(self, states, options):
        def inputs(*lengths):
            batch = len(lengths)
            x = torch.randn(batch, max(lengths) + 1, 4)
            h, c = torch.randn(states, batch, 3), torch.randn(states, batch, 6)
            return x, torch.tensor(lengths), h, c

        model = Model(**options).eval()
        program = torch.onnx.export(
            model,
            inputs(7, 4),
            dynamic_shapes=(
                {0: "batch", 1: "length"},
                {0: "batch"},
                {1: "batch"},
                {1: "batch"},
            ),
            dynamo=True,
            verbose=False,
        )
        for given in (inputs(2, 9, 5), inputs(1)):
            expected = _pytree.tree_leaves(model(*given))
            torch.testing.assert_close(program(*given), expected, rtol=1e-4, atol=1e-4)


if __name__ == "__main__":
    common_utils.run_tests()
