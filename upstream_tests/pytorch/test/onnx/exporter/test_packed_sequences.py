# Owner(s): ["module: onnx"]
"""Recurrent networks over packed sequences are right for other lengths."""

from __future__ import annotations

import unittest

import torch
from torch.nn.utils import rnn
from torch.testing._internal import common_utils
from torch.utils import _pytree


class Model(torch.nn.Module):
    def __init__(self, network, enforce_sorted) -> None:
        super().__init__()
        self.network = network
        self.enforce_sorted = enforce_sorted

    def forward(self, x, lengths):
        packed = rnn.pack_padded_sequence(x, lengths, True, self.enforce_sorted)
        output, state = self.network(packed)
        longest, lengths = rnn.pad_packed_sequence(output, padding_value=-1.0)
        total, _ = rnn.pad_packed_sequence(output, True, total_length=x.shape[1])
        return longest, lengths, total + x[..., :1], output.data, state


@common_utils.instantiate_parametrized_tests
class PackedSequencesTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    @common_utils.parametrize(
        "kind, options, enforce_sorted",
        [
            ("LSTM", {"num_layers": 2, "bidirectional": True}, False),
            ("GRU", {"bias": False}, True),
            ("RNN", {"bidirectional": True}, True),
        ],
    )
    def test_other_lengths(self, kind, options, enforce_sorted):
        model = Model(getattr(torch.nn, kind)(4, 6, **options), enforce_sorted).eval()
        program = torch.onnx.export(
            model,
            (torch.randn(2, 7, 4), torch.tensor([7, 4])),
            dynamic_shapes=({0: "batch", 1: "length"}, {0: "batch"}),
            dynamo=True,
            verbose=False,
        )
        layers = [node for node in program.model.graph if node.op_type == kind]
        self.assertEqual(len(layers), model.network.num_layers)
        for lengths in ([8, 5, 2] if enforce_sorted else [2, 8, 5], [1]):
            inputs = (torch.randn(len(lengths), 9, 4), torch.tensor(lengths))
            expected = _pytree.tree_leaves(model(*inputs))
            torch.testing.assert_close(program(*inputs), expected, rtol=1e-4, atol=1e-4)
            captured = program.exported_program.module()(*inputs)
            torch.testing.assert_close(_pytree.tree_leaves(captured), expected)

    @unittest.skipUnless(hasattr(torch.jit, "script"), "TorchScript is gone")
    def test_the_modules_can_still_be_scripted(self):
        packed = rnn.pack_sequence([torch.randn(3, 4), torch.randn(2, 4)])
        model = Model(torch.nn.LSTM(4, 6), True)
        x, lengths = rnn.pad_packed_sequence(packed, True)
        self.assertEqual(torch.jit.script(model)(x, lengths), model(x, lengths))


if __name__ == "__main__":
    common_utils.run_tests()
