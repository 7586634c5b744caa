# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""Rewrites that choose one name for their initializers must not displace each other."""

from __future__ import annotations

import unittest

import onnx
import torch


class TwoChains(torch.nn.Module):
    def forward(self, x):
        clips = [x.clamp(-3, bound).relu() for bound in (1, 2, 3)]
        bounds = [torch.full_like(x, value) for value in (0.1, 0.2, 0.3, 0.4)]
        minima = [x.minimum(a).minimum(b) for a, b in (bounds[:2], bounds[2:])]
        return *clips, *minima


class BufferWithThatName(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("x_max", torch.tensor(7.0))

    def forward(self, x):
        return x.clamp(-3, 1).relu(), x * self.x_max


class UniqueInitializerNamesTest(unittest.TestCase):
    def export_and_check(self, model, x):
        program = torch.onnx.export(model.eval(), (x,), dynamo=True, verbose=False)
        onnx.checker.check_model(program.model_proto, full_check=True)
        expected = model(x)
        expected = expected if isinstance(expected, tuple) else (expected,)
        torch.testing.assert_close(program(x), expected)
        return program.model.graph

    def test_several_fusions_on_one_input(self):
        self.export_and_check(TwoChains(), torch.linspace(-4, 4, 9))

    def test_a_weight_in_use_keeps_its_name_and_value(self):
        graph = self.export_and_check(BufferWithThatName(), torch.linspace(-4, 4, 9))
        self.assertEqual(graph.initializers["x_max"].const_value.numpy(), 7.0)

    def test_a_fused_weight_keeps_its_name(self):
        model = torch.nn.Sequential(torch.nn.Conv1d(2, 3, 1), torch.nn.BatchNorm1d(3))
        graph = self.export_and_check(model, torch.randn(2, 2, 4))
        self.assertEqual(set(graph.initializers), {"0.weight", "0.bias"})


if __name__ == "__main__":
    unittest.main()
