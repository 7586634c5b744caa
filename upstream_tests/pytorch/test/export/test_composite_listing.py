# Owner(s): ["oncall: export"]
"""The decomposition table knows the composite operators of every namespace."""

from __future__ import annotations

import torch
from torch.testing._internal import common_utils


class CompositeListingTest(common_utils.TestCase):
    def test_an_operator_that_python_has_not_looked_up_is_listed(self):
        torch.export.default_decompositions().materialize()
        with torch.library._scoped_library("listed_late", "DEF") as library:
            library.define("twice(Tensor x) -> Tensor")
            library.impl("twice", lambda x: x + x, "CompositeImplicitAutograd")
            table = torch.export.default_decompositions().materialize()
            names = {op.name() for op in table if hasattr(op, "_schema")}
            self.assertIn("listed_late::twice", names)
            self.assertIn("aten::linear", names)


if __name__ == "__main__":
    common_utils.run_tests()
