import shutil

import pytest

from overlay.tests import toys
from torch_onnx_overlay import _upstreams

TRAILERS = "Kind: wrong-result\nReleases: >=2.8\nUpstream: ready"
ONE_TEST = """from torch.onnx import _core


class TestOne:
    def test_first(self):
        if _core.first() != "patched":
            raise ValueError("the stock answer")
"""


class Project:
    """A copy of the commands, with toy releases and one patch, `one`."""

    def __init__(self, folder):
        self.folder, self.root = folder, folder / "the project"
        self.vendor, self.patches = self.root / "overlay/vendor", self.root / "patches"
        ignore = shutil.ignore_patterns(
            "suites", *(u.name for u in _upstreams.ALL), "tests"
        )
        for name in ("scripts", "overlay/torch_onnx_overlay", "upstream_tests"):
            shutil.copytree(toys.ROOT / name, self.root / name, ignore=ignore)
        for name, version in ((u.distribution, u.stable) for u in _upstreams.ALL):
            toys.install(folder / "site", name, version)
            self.add_release(name, version)
        first = toys.diff(toys.CORE, toys.edited("first"))
        toys.write_series(self.patches, {"one": toys.patch(first, trailers=TRAILERS)})
        self.write_test("one", ONE_TEST)
        self("diff")

    def add_release(self, name, version, source=toys.SOURCE):
        folder = self.folder / "torch-onnx-overlay" / "sources" / f"{name}{version}"
        toys.install(folder, name, version, source)
        (folder / "complete").touch()

    def write_test(self, name, text):
        path = f"upstream_tests/pytorch/test/onnx/exporter/test_{name}.py"
        toys.write(self.root, {path: text})

    def __call__(self, command, *arguments, fails=False, **variables):
        """Run a command, and return all that it printed."""
        result = toys.python(
            self.root / "scripts" / command,
            *arguments,
            path=[self.folder / "site", self.root / "overlay"],
            cwd=self.root,
            XDG_CACHE_HOME=str(self.folder),
            **variables,
        )
        output = result.stdout + result.stderr
        assert bool(result.returncode) == fails, output
        assert "Traceback" not in output
        return output

    def sync(self, *arguments, fails=False):
        return self("sync", "--no-tests", *arguments, fails=fails)

    def reword(self, old, new):
        file = self.patches / "pytorch/one.patch"
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))

    def edit(self, function, statement='return "patched"'):
        source = toys.edited(function, statement, (self.vendor / toys.CORE).read_text())
        toys.write(self.vendor, {toys.CORE: source})

    def commit(self, message):
        toys.git(self.vendor, "commit", "-qam", message)

    def upstream(self, test="def test_nothing_changes():\n    assert 1 + 1 == 2\n"):
        """A checkout of the toy torch, with a suite of one file."""
        folder = self.folder / "upstream clone"
        toys.install(folder, "torch", "2.16.0")
        files = {"version.txt": "2.16.0a0\n", "test/onnx/exporter/test_api.py": test}
        toys.write(folder, files | {"test/test_unrelated.py": ""})
        return toys.repository(folder)

    def fetch_suites(self, source):
        other = self.folder / "onnxscript clone"
        test = "def test_sum():\n    assert sum([1, 2]) == 3\n"
        toys.write(other, {"VERSION": "0.7.2", "onnxscript/rewriter/a_test.py": test})
        options = ["--onnxscript-tests", other, "--onnx-ir-tests", "none"]
        return self("sync", "--pytorch-tests", source, *options)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
