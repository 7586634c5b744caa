# Owner(s): ["module: onnx"]
"""Whatever happens to a save, the path holds the old model or the new one."""

from __future__ import annotations

import contextlib
import errno
import functools
import itertools
import os
import pathlib
import shutil
import signal
import stat
import sys
import tempfile
import unittest
from unittest import mock

import onnx
import onnx_ir as ir
import onnxruntime

import torch
from torch.testing._internal import common_utils


X = torch.randn(2, 64)
NAME = "my modèle.onnx"
FILES = [NAME, f"{NAME}.data"]
posix_only = unittest.skipIf(os.name != "posix", "needs POSIX files and signals")


class Model(torch.nn.Module):
    def __init__(self, scale: float) -> None:
        super().__init__()
        self.scale = scale  # Part of the graph, so that a mix matches neither model
        self.first = torch.nn.Linear(64, 64)
        self.second = torch.nn.Linear(64, 64)

    def forward(self, x):
        return self.second(self.first(x)) * self.scale


@functools.cache
def exported(which: str):
    model = Model({"old": 2.0, "new": 3.0}[which]).eval()
    program = torch.onnx.export(
        model, (X,), input_names=["x"], dynamo=True, verbose=False
    )
    return program, model(X).detach()


def save(which: str, path, external_data: bool = True) -> None:
    exported(which)[0].save(path, external_data=external_data)


def identify(model: os.PathLike | bytes) -> str:
    session = onnxruntime.InferenceSession(model)
    actual = torch.from_numpy(session.run(None, {"x": X.numpy()})[0])
    for which in ("old", "new"):
        if torch.allclose(actual, exported(which)[1], atol=1e-4):
            return which
    return "a mix"


def load_and_identify(path) -> str:
    return identify(onnx.load(path).SerializeToString())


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

    steps = [(os, name) for name in ("replace", "rename", "link", "remove")]
    with contextlib.ExitStack() as stack:
        for module, name in [*steps, (shutil, "copyfile"), (onnx, "save")]:
            wrapper = wrap(getattr(module, name))
            stack.enter_context(mock.patch.object(module, name, wrapper))
        yield


@common_utils.instantiate_parametrized_tests
class AtomicSaveTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    def setUp(self):
        super().setUp()
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
        self.path = self.folder / NAME
        exported("new")

    def assert_files(self, names):
        self.assertEqual(sorted(os.listdir(self.folder)), sorted(names))

    @common_utils.parametrize("old_data", [True, False])
    @common_utils.parametrize("new_data", [True, False])
    def test_a_kill_at_any_step_would_leave_a_whole_model(self, old_data, new_data):
        save("old", self.path, old_data)
        seen = []
        with around_file_changes(lambda: seen.append(load_and_identify(self.path))):
            save("new", self.path, new_data)
        self.assertEqual([key for key, _ in itertools.groupby(seen)], ["old", "new"])
        self.assert_files(FILES if old_data or new_data else [NAME])

    def test_large_weights_are_written_once(self):
        save("old", self.path)
        seen = set()
        with (
            mock.patch("torch.onnx._internal.exporter._saving._MAX_COPY_SIZE", 0),
            mock.patch("shutil.copy", side_effect=AssertionError),
            around_file_changes(lambda: seen.add(identify(self.path))),
        ):
            save("new", self.path)
        self.assertEqual(seen, {"old", "new"})
        self.assertEqual(load_and_identify(self.path), "new")
        self.assert_files(FILES)

    @common_utils.parametrize("kind", ["error", "interrupt"])
    def test_an_exception_at_any_step_leaves_a_whole_model(self, kind):
        error = OSError if kind == "error" else KeyboardInterrupt
        for step in itertools.count():
            path = pathlib.Path(tempfile.mkdtemp(dir=self.folder), NAME)
            save("old", path)
            fault = mock.Mock(side_effect=[None] * step + [error] + [None] * 99)
            with contextlib.suppress(error), around_file_changes(fault):
                save("new", path)
            self.assertIn(load_and_identify(path), ("old", "new"))
            if fault.call_count <= step:
                break
        self.assertEqual(load_and_identify(path), "new")

    @posix_only
    @common_utils.parametrize("external_data", [True, False])
    def test_a_full_disk_leaves_the_old_model_and_no_litter(self, external_data):
        import resource

        save("old", self.path)
        handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
        try:
            with self.assertRaises(OSError):
                save("new", self.path, external_data)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
            signal.signal(signal.SIGXFSZ, handler)
        self.assertEqual(load_and_identify(self.path), "old")
        self.assert_files(FILES)

    @common_utils.parametrize("name", ["model.textproto", "model.json", "model"])
    def test_the_name_selects_the_format(self, name):
        save("old", self.folder / name)
        save("new", self.folder / name)
        self.assertEqual(load_and_identify(self.folder / name), "new")
        self.assert_files([name, f"{name}.data"])

    def test_weights_that_are_mapped_from_the_destination_stay_right(self):
        save("old", self.path)
        program = torch.onnx.ONNXProgram(ir.load(self.path), None)
        initializers = program.model.graph.initializers
        # Saving in another order moves every weight within the file
        initializers.add(initializers.pop("first.weight"))
        for _ in range(2):
            program.save(self.path, external_data=True)
            self.assertEqual(load_and_identify(self.path), "old")

        other = pathlib.Path(tempfile.mkdtemp(dir=self.folder), NAME)
        save("new", other)
        program.save(other)
        self.assertEqual(load_and_identify(other), "old")

    @posix_only
    def test_modes_and_links_are_kept(self):
        real = pathlib.Path(tempfile.mkdtemp(dir=self.folder), "real.onnx")
        self.path.symlink_to(real)
        save("old", self.path)
        data = self.folder / FILES[1]
        real.chmod(0o640)
        data.chmod(0o604)
        save("new", self.path)
        self.assertTrue(self.path.is_symlink())
        self.assertEqual(load_and_identify(self.path), "new")
        modes = [stat.S_IMODE(file.stat().st_mode) for file in (real, data)]
        self.assertEqual(modes, [0o640, 0o604])

    @posix_only
    def test_new_files_have_the_usual_mode(self):
        save("new", self.path)
        (self.folder / "plain").touch()
        modes = {file.stat().st_mode for file in self.folder.iterdir()}
        self.assertEqual(len(modes), 1)

    @posix_only
    def test_a_link_whose_target_would_keep_the_old_weights_is_refused(self):
        real = pathlib.Path(tempfile.mkdtemp(dir=self.folder), NAME)
        save("old", real)
        self.path.symlink_to(real)
        with self.assertRaisesRegex(ValueError, "old weights"):
            save("new", self.path)
        self.assertEqual(load_and_identify(real), "old")

    def test_read_only_files_and_folders_are_refused(self):
        save("old", self.path)
        # Mocked, because root may write anywhere
        denied = PermissionError(errno.EACCES, "Permission denied")
        for read_only in (
            mock.patch("os.access", return_value=False),
            mock.patch("os.mkdir", side_effect=denied),
        ):
            with read_only, self.assertRaises(PermissionError) as raised:
                save("new", self.path)
            self.assertIn(
                raised.exception.filename,
                map(os.path.realpath, [self.path, self.folder]),
            )
        self.assertEqual(load_and_identify(self.path), "old")

    @posix_only
    def test_an_open_placeholder_receives_the_model(self):
        with tempfile.NamedTemporaryFile(dir=self.folder) as file:
            save("new", file.name, external_data=False)
            self.assertEqual(identify(file.read()), "new")

    @unittest.skipIf(sys.platform != "linux", "needs a pipe that holds 64 KB")
    def test_a_pipe_is_written_to_and_not_replaced(self):
        os.mkfifo(self.path)
        with open(os.open(self.path, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
            save("new", self.path, external_data=False)
            self.assertEqual(identify(pipe.read()), "new")


if __name__ == "__main__":
    common_utils.run_tests()
