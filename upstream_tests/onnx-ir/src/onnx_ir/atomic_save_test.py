# Copyright (c) ONNX Project Contributors
# SPDX-License-Identifier: Apache-2.0
"""A failed save leaves the old model file."""

from __future__ import annotations

import errno
import os
import pathlib
import signal
import stat
import sys
import tempfile
import unittest
from unittest import mock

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


class AtomicSaveTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
        self.path = self.folder / NAME

    def assert_files(self, *names):
        self.assertEqual(sorted(os.listdir(self.folder)), sorted(names))

    @posix_only
    def test_a_full_disk_leaves_the_old_model_and_no_litter(self):
        import resource

        save(1, self.path, None)
        handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
        try:
            with self.assertRaises(OSError):
                save(2, self.path, None)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
            signal.signal(signal.SIGXFSZ, handler)
        self.assertEqual(identify(self.path), "old")
        self.assert_files(NAME)

    @posix_only
    def test_modes_and_symbolic_links_are_kept(self):
        real = self.folder / "real.onnx"
        self.path.symlink_to(real)
        save(1, self.path, None)
        real.chmod(0o640)
        save(2, self.path, None)
        self.assertTrue(self.path.is_symlink())
        self.assertEqual(identify(real), "new")
        self.assertEqual(stat.S_IMODE(real.stat().st_mode), 0o640)

    def test_the_name_selects_the_format(self):
        save(2, self.folder / "model.textproto", None)
        self.assertEqual(identify(self.folder / "model.textproto"), "new")

    def test_what_a_rename_cannot_replace_is_written_in_place(self):
        # Mocked, because root may write anywhere
        for obstacle in (
            mock.patch("os.access", return_value=False),
            mock.patch("os.replace", side_effect=OSError(errno.EBUSY, "mounted")),
        ):
            save(1, self.path, None)
            with obstacle:
                save(2, self.path, None)
            self.assertEqual(identify(self.path), "new")
            self.assert_files(NAME)

    @posix_only
    def test_an_open_placeholder_receives_the_model(self):
        with tempfile.NamedTemporaryFile(dir=self.folder) as file:
            save(2, file.name, None)
            self.assertEqual(onnx.load(file).graph.name, "g")

    @unittest.skipIf(sys.platform != "linux", "needs a pipe that holds the model")
    def test_a_pipe_is_written_to_and_not_replaced(self):
        os.mkfifo(self.path)
        with open(os.open(self.path, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
            save(2, self.path, None)
            self.assertEqual(onnx.load_from_string(pipe.read()).graph.name, "g")


if __name__ == "__main__":
    unittest.main()
