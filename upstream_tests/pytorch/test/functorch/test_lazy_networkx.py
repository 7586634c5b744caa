# Owner(s): ["oncall: pt2"]
"""The partitioner works with the helpers that it imports on demand."""

from __future__ import annotations

import torch
from torch._functorch import aot_autograd, compilers, partitioners
from torch.testing._internal import common_utils


class LazyNetworkxTest(common_utils.TestCase):
    def test_partitioned_gradients_are_those_of_eager(self):
        def function(x):
            return (x @ x).sin().cos().sum()

        x = torch.randn(4, 4, requires_grad=True)
        compiled = aot_autograd.aot_function(
            function,
            compilers.nop,
            partition_fn=partitioners.min_cut_rematerialization_partition,
        )
        self.assertEqual(
            torch.autograd.grad(compiled(x), x), torch.autograd.grad(function(x), x)
        )


if __name__ == "__main__":
    common_utils.run_tests()
