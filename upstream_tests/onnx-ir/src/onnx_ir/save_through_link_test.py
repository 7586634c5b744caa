# Copyright (c) ONNX Project Contributors
# SPDX-License-Identifier: Apache-2.0
"""Saving through a link never leaves the linked model with old weights."""

from __future__ import annotations

import os
import pathlib
import tempfile
import unittest

import numpy as np
import onnx
import onnxruntime

import onnx_ir as ir

NAME = "my modèle.onnx"
DATA = f"{NAME}.data"
posix_only = unittest.skipIf(os.name != "posix", "needs POSIX files and signals")


def save(number: int, path: os.PathLike, external_data: str | None = DATA) -> None:
    """Save a model whose graph and whose weights each hold the number."""
    weight = ir.val("weight", const_value=ir.tensor(np.full(1000, number)))
    constant = ir.node("Constant", [], {"value_int": 10 * number})
    result = ir.val("result", ir.DataType.INT64, [1000])
    add = ir.node("Add", [weight, *constant.outputs], outputs=[result])
    graph = ir.Graph(
        [],
        [result],
        nodes=[constant, add],
        initializers=[weight],
        opset_imports={"": 18},
        name="g",
    )
    ir.save(ir.Model(graph, ir_version=10), path, external_data=external_data)


def identify(path: os.PathLike) -> str:
    session = onnxruntime.InferenceSession(onnx.load(path).SerializeToString())
    return {11: "old", 22: "new"}.get(session.run(None, {})[0][0], "a mix")


class SaveThroughLinkTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
        self.path = self.folder / NAME

    @posix_only
    def test_a_link_whose_target_has_weights_beside_it_is_refused(self):
        real = pathlib.Path(tempfile.mkdtemp(dir=self.folder), NAME)
        save(1, real)
        self.path.symlink_to(real)
        with self.assertRaisesRegex(ValueError, "old weights"):
            save(2, self.path)
        self.assertEqual(identify(real), "old")

    @posix_only
    def test_any_other_link_is_followed(self):
        self.path.symlink_to(pathlib.Path(tempfile.mkdtemp(dir=self.folder), NAME))
        for number, which in ((1, "old"), (2, "new")):
            save(number, self.path)
            self.assertEqual(identify(self.path), which)


if __name__ == "__main__":
    unittest.main()
