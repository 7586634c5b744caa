# Owner(s): ["oncall: export"]
"""Each node has the tensor_meta of its own value, also where sizes repeat."""

from __future__ import annotations

import torch
from torch.fx.passes import shape_prop
from torch.testing._internal import common_utils


class Layouts(torch.nn.Module):
    def forward(self, x):
        last = x.contiguous(memory_format=torch.channels_last)
        return x.sin(), last.sin(), x.mT.sin(), x.double(), last.cos(), x.mT


class MemoryFormatReuseTest(common_utils.TestCase):
    def test_tensor_meta_describes_the_value(self):
        program = torch.export.export(
            Layouts(),
            (torch.randn(2, 3, 4, 4),),
            dynamic_shapes=({0: torch.export.Dim("batch", min=2)},),
            strict=False,
        )
        formats = set()
        for node in program.graph.nodes:
            if node.op == "call_function" and "tensor_meta" in node.meta:
                expected = shape_prop._extract_tensor_metadata(node.meta["val"])
                self.assertEqual(str(node.meta["tensor_meta"]), str(expected))
                formats.add(expected.memory_format)
        self.assertEqual(formats, {torch.contiguous_format, torch.channels_last, None})


if __name__ == "__main__":
    common_utils.run_tests()
