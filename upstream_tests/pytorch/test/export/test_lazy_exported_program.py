# Owner(s): ["oncall: export"]
"""A program runs and is saved alike, whether its code is generated early or late."""

from __future__ import annotations

import copy
import io

import torch
from torch.fx import _lazy_graph_module
from torch.testing._internal import common_utils


class LazyExportedProgramTest(common_utils.TestCase):
    def test_a_lazy_program_is_an_ordinary_one(self):
        model, x = torch.nn.Linear(4, 4).eval(), torch.randn(2, 4)
        eager = torch.export.export(model, (x,), strict=False)
        with _lazy_graph_module._use_lazy_graph_module(True):
            lazy = torch.export.export(model, (x,), strict=False)
        file = io.BytesIO()
        torch.export.save(lazy, file)
        file.seek(0)
        copies = copy.deepcopy(lazy), torch.export.load(file), lazy.run_decompositions()
        for program in (lazy, *copies):
            self.assertEqual(program.module()(x), model(x))
        self.assertEqual(lazy.graph_module(model.weight, model.bias, x)[0], model(x))
        self.assertEqual(lazy.graph_module.code, eager.graph_module.code)


if __name__ == "__main__":
    common_utils.run_tests()
