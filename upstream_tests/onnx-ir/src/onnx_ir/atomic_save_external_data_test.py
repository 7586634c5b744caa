# Copyright (c) ONNX Project Contributors
# SPDX-License-Identifier: Apache-2.0
"""Whatever happens to a save, the path holds the old model or the new one."""

from __future__ import annotations

import contextlib
import errno
import itertools
import os
import pathlib
import shutil
import stat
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


@contextlib.contextmanager
def around_file_changes(callback):
    """Call back before and after each step that changes which files there are."""

    def wrap(function):
        def wrapper(*args, **kwargs):
            callback()
            result = function(*args, **kwargs)
            callback()
            return result

        return wrapper

    steps = [(os, name) for name in ("replace", "link", "remove")]
    with contextlib.ExitStack() as stack:
        for module, name in [*steps, (shutil, "copyfile"), (onnx, "save")]:
            stack.enter_context(mock.patch.object(module, name, wrap(getattr(module, name))))
        yield


class AtomicSaveExternalDataTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
        self.path = self.folder / NAME

    def assert_files(self, *names):
        self.assertEqual(sorted(os.listdir(self.folder)), sorted(names))

    def test_a_kill_at_any_step_would_leave_a_whole_model(self):
        save(1, self.path)
        seen = []
        with around_file_changes(lambda: seen.append(identify(self.path))):
            save(2, self.path)
        self.assertEqual([key for key, _ in itertools.groupby(seen)], ["old", "new"])
        self.assert_files(NAME, DATA)

    def test_a_failure_at_any_step_leaves_a_whole_model_and_no_lasting_litter(self):
        for error, linked in itertools.product((OSError, KeyboardInterrupt), (False, True)):
            limit = mock.patch("onnx_ir._saving._MAX_COPY_SIZE", 0 if linked else 2**20)
            for step in itertools.count():
                save(1, self.path)
                self.assertEqual(len(list(self.folder.glob("my*"))), 2)
                fault = mock.Mock(side_effect=[None] * step + [error] + [None] * 99)
                with limit, contextlib.suppress(error), around_file_changes(fault):
                    save(2, self.path)
                # The last step removes a second hard link, which onnx.load refuses
                if not linked or fault.call_count > step + 1:
                    self.assertIn(identify(self.path), ("old", "new"))
                if fault.call_count <= step:
                    break
            self.assertEqual(identify(self.path), "new")

    def test_old_weights_that_cannot_be_removed_do_not_fail_the_save(self):
        save(1, self.path)

        def refuse_data(module, name):
            function = getattr(module, name)

            def refusing(*files):
                if os.path.realpath(files[-1]) == os.path.realpath(self.folder / DATA):
                    raise PermissionError(errno.EACCES, "The file is mapped")
                return function(*files)

            return mock.patch.object(module, name, refusing)

        with (
            refuse_data(os, "remove"),
            refuse_data(os, "replace"),
            refuse_data(shutil, "copyfile"),
        ):
            for _ in range(2):
                with self.assertLogs("onnx_ir", "WARNING"):
                    save(2, self.path)
                self.assertEqual(identify(self.path), "new")
                self.assertEqual(len(os.listdir(self.folder)), 3)
        save(1, self.path)
        self.assertEqual(identify(self.path), "old")
        self.assert_files(NAME, DATA)

    def test_a_model_is_saved_over_the_file_that_it_maps(self):
        save(2, self.path)
        model = ir.load(self.path)
        ir.save(model, self.path, external_data=DATA)
        self.assertEqual(identify(self.path), "new")
        self.assertFalse(model.graph.initializers["weight"].const_value.valid())

    @posix_only
    def test_the_mode_of_the_data_file_is_kept(self):
        save(1, self.path)
        (self.folder / DATA).chmod(0o604)
        save(2, self.path)
        self.assertEqual(stat.S_IMODE((self.folder / DATA).stat().st_mode), 0o604)


if __name__ == "__main__":
    unittest.main()
