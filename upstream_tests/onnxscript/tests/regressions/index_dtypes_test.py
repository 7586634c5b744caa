# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
"""Indices may be int32, and masks uint8."""

import unittest

import torch


class Indexing(torch.nn.Module):
    def forward(self, x, i):
        return (
            x[i],
            x[:, i],
            x[i, i.long()],
            x.index_put((i,), x[0]),
            x.index_put((i, i.long()[:, None]), x[0, 0], accumulate=True),
            x.index_add(0, i, x[i]),
            x.index_put(((x > 0).to(torch.uint8),), x[0, 0], accumulate=True),
        )


class Repeat(torch.nn.Module):
    def forward(self, repeats):
        return torch.repeat_interleave(repeats)


class IndexDtypesTest(unittest.TestCase):
    def test_indexing(self):
        model, x = Indexing().eval(), torch.randn(5, 4)
        program = torch.onnx.export(
            model,
            (x, torch.tensor([0, 2], dtype=torch.int32)),
            dynamic_shapes=({}, {0: torch.export.Dim.DYNAMIC}),
            dynamo=True,
            verbose=False,
        )
        for values in ([0, 2], [3, 1, 0]):
            i = torch.tensor(values, dtype=torch.int32)
            torch.testing.assert_close(tuple(program(x, i)), model(x, i))

    def test_repeat_interleave(self):
        model, repeats = Repeat().eval(), torch.tensor([2, 0, 3], dtype=torch.int32)
        program = torch.onnx.export(model, (repeats,), dynamo=True, verbose=False)
        torch.testing.assert_close(program(repeats)[0], model(repeats))


if __name__ == "__main__":
    unittest.main()
