# Owner(s): ["oncall: export"]
"""Each node has the stack of its own call, also where stacks repeat."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class Inner(torch.nn.Module):
    def forward(self, x):
        x = x.sin()
        return x.cos()


class Outer(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.inner = Inner()

    def forward(self, x):
        for _ in range(2):
            x = self.inner(x)
        return self.inner(x)


class StackTraceReuseTest(common_utils.TestCase):
    def test_nodes_name_the_lines_that_made_them(self):
        program = torch.export.export(Outer(), (torch.randn(2),), strict=False)
        lines = [
            [line.strip() for line in node.stack_trace.splitlines()[1::2]]
            for node in program.graph.nodes
            if node.op == "call_function"
        ]
        callers = ["x = self.inner(x)"] * 2 + ["return self.inner(x)"]
        calls = ["x = x.sin()", "return x.cos()"]
        self.assertEqual(lines, [[a, b] for a in callers for b in calls])


if __name__ == "__main__":
    common_utils.run_tests()
