"""Upstream's own tests, kept in the ignored folder upstream_tests/suites/."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import pathlib
import re
import shutil
import subprocess
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping

from packaging.version import Version

from overlay_tools import ToolError, git
from overlay_tools.patches import placement, store
from overlay_tools.running import environments
from torch_onnx_overlay import _diffs, _installations, _series, _upstreams

FOLDER = store.TESTS / "suites"
CONDA = "conda-forge"
# The newest build seen to ship its tests.
_CONDA_RELEASE, _CONDA_BUILD = "2.8.0", "cpu_generic_py311_h63106fc_0"
# These download a model, so their result would depend on the network.
_DOWNLOADING = ("test/onnx/exporter/test_hf_models_e2e.py",)
# The suite of `dynamo=False`, and the module that runs it through the new exporter.
_OLD_EXPORTER_TESTS = "test/onnx/test_pytorch_onnx_onnxruntime.py"
OLD_EXPORTER = store.TESTS / "harness" / "old_exporter.py"


@dataclasses.dataclass(frozen=True)
class _Layout:
    version_file: str
    # What runs by default, and what is slow enough to run only when asked for.
    tests: tuple[str, ...]
    slow_tests: tuple[str, ...]
    helpers: tuple[str, ...]
    import_roots: tuple[str, ...]
    operator_tests: tuple[str, ...] = ()
    # The tests that also run if a patch changes a module whose path starts so.
    module_tests: Mapping[str, str] = dataclasses.field(default_factory=dict)


_LAYOUTS = {
    "onnx-ir": _Layout(
        version_file="src/onnx_ir/__init__.py",
        tests=("src/onnx_ir/**/*_test.py",),
        slow_tests=(),
        helpers=("pyproject.toml",),
        import_roots=(),
    ),
    "pytorch": _Layout(
        version_file="version.txt",
        tests=(
            "test/onnx/exporter/**/test_*.py",
            "test/onnx/ops/**/test_*.py",
            "test/onnx/test_fx_type_promotion.py",
            "test/onnx/test_lazy_import.py",
        ),
        slow_tests=("test/onnx/torchlib/**/test_*.py",),
        helpers=(
            "test/onnx/exporter/**/*",
            "test/onnx/ops/**/*",
            "test/onnx/torchlib/**/*",
            "test/onnx/*_common.py",
            "test/onnx/model_defs/*.py",
            _OLD_EXPORTER_TESTS,
            "pyproject.toml",
            ".github/PULL_REQUEST_TEMPLATE/fix_issue.md",
        ),
        import_roots=("test/onnx", "test/onnx/torchlib"),
        module_tests={"torch/fx/experimental/sym": "test/test_dynamic_shapes.py"},
    ),
    "onnxscript": _Layout(
        version_file="VERSION",
        tests=(
            "onnxscript/optimizer/**/*_test.py",
            "onnxscript/rewriter/**/*_test.py",
            "onnxscript/version_converter/**/*_test.py",
            "tests/function_libs/torch_lib/e2e_ops_tests.py",
        ),
        slow_tests=(
            "onnxscript/rewriter/ort_fusions/**/*_test.py",
            "tests/function_libs/torch_lib/ops_test.py",
        ),
        helpers=("tests/**/*.py", "onnxscript/**/*_test.py", "pyproject.toml"),
        import_roots=(".",),
        operator_tests=("tests/function_libs/torch_lib/ops_test.py",),
    ),
}

UPSTREAMS = [upstream for upstream in _upstreams.ALL if upstream.name in _LAYOUTS]


@dataclasses.dataclass(frozen=True)
class Suite:
    upstream: _upstreams.Upstream
    folder: pathlib.Path

    @property
    def release(self) -> Version:
        return Version(self.folder.name)

    @property
    def import_roots(self) -> list[pathlib.Path]:
        return [
            self.folder / root for root in _LAYOUTS[self.upstream.name].import_roots
        ]

    def editable(self) -> dict[str, pathlib.Path]:
        """Its Python files, by their paths in upstream's repository."""
        files = self.folder.rglob("*.py")
        return {file.relative_to(self.folder).as_posix(): file for file in files}

    def copy_with(
        self, folder: pathlib.Path, patches: Iterable[_series.Patch]
    ) -> list[str]:
        """Copy it with the patches' edits, and name each that it cannot take."""
        shutil.copytree(self.folder, folder, ignore=shutil.ignore_patterns("*.pyc"))
        notes = []
        for patch in (p for p in patches if p.series.upstream is self.upstream):
            for path, diff in placement.edits(patch).items():
                try:
                    text = _diffs.apply(diff, _installations.read_source(folder / path))
                except _diffs.PatchError as error:
                    notes.append(
                        f"{patch.name}'s edit of {path} was left out: {error}."
                    )
                else:
                    (folder / path).write_text(text or "", encoding="utf-8")
        return notes

    @property
    def operator_tests(self) -> list[pathlib.Path]:
        return _matches(self.folder, _LAYOUTS[self.upstream.name].operator_tests)

    def test_files(
        self, *, slow: bool, changed: Collection[str] = ()
    ) -> list[pathlib.Path]:
        layout = _LAYOUTS[self.upstream.name]
        concerned = tuple(
            tests
            for start, tests in layout.module_tests.items()
            if any(path.startswith(start) for path in changed)
        )
        files = _matches(self.folder, layout.tests + layout.slow_tests + concerned)
        left_out = _matches(self.folder, _DOWNLOADING + layout.slow_tests * (not slow))
        return [file for file in files if file not in left_out]


def nearest(upstream: _upstreams.Upstream, release: Version) -> Suite | None:
    """The release's own suite, or else the newest older one, or else the oldest."""
    folders = (FOLDER / upstream.name).glob("[0-9]*")
    found = sorted((Suite(upstream, f) for f in folders), key=lambda s: s.release)
    older = [suite for suite in found if suite.release <= release]
    return older[-1] if older else next(iter(found), None)


def old_exporter_files(found: Iterable[Suite]) -> list[pathlib.Path]:
    if not any((suite.folder / _OLD_EXPORTER_TESTS).exists() for suite in found):
        raise ToolError(
            f"PyTorch's {_OLD_EXPORTER_TESTS} is missing: "
            "fetch it with scripts/sync --pytorch-tests"
        )
    return [OLD_EXPORTER]


@contextlib.contextmanager
def edited(
    found: Iterable[Suite], patches: Collection[_series.Patch]
) -> Iterator[tuple[pathlib.Path, list[str]]]:
    """A stand-in for FOLDER with the patches' edits, and notes on those left out."""
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="edited_", dir=FOLDER) as scratch:
        folder, notes = pathlib.Path(scratch), []
        for suite in found:
            notes += suite.copy_with(folder / suite.folder.relative_to(FOLDER), patches)
        yield folder, notes


def upstream_file(
    upstream: _upstreams.Upstream, path: str, checkout: pathlib.Path | None
) -> str | None:
    """The text of a file of upstream's, from a checkout or else the newest suite."""
    suite = nearest(upstream, Version(upstream.tested[-1]))
    files = (folder / path for folder in (checkout, suite and suite.folder) if folder)
    return next((f.read_text(encoding="utf-8") for f in files if f.exists()), None)


def update(
    upstream: _upstreams.Upstream,
    installation: _installations.Installation,
    source: str | None,
) -> Suite:
    """Fetch from `source`. Without one, fetch what is missing from the last source."""
    last = FOLDER / upstream.name / "source"
    if source is None:
        source = last.read_text("utf-8") if last.exists() else upstream.repository
        release = installation.release
        suite = nearest(upstream, release)
        if suite and (suite.release == release or source == CONDA):
            return suite

    with tempfile.TemporaryDirectory() as scratch:
        if source == CONDA:
            tree, version = _from_conda(upstream), _CONDA_RELEASE
        elif found := _checkout_version(upstream, source):
            tree, version = pathlib.Path(source), found
        else:
            tree, version = pathlib.Path(scratch), installation.version
            _from_git(upstream, source, _revision(upstream, installation), tree)
        suite = _copy(
            upstream, tree, _installations.release_of(upstream, version), source
        )
    last.write_text(_absolute(source), "utf-8")
    return suite


def _checkout_version(upstream: _upstreams.Upstream, checkout: str) -> str | None:
    file = pathlib.Path(checkout, _LAYOUTS[upstream.name].version_file)
    text = file.read_text("utf-8") if file.is_file() else ""
    found = re.search(r'(?m)^(?:__version__ = ")?(\d+(\.\d+)+)', text)
    return found[1] if found else None


def _absolute(source: str) -> str:
    path = pathlib.Path(source)
    return str(path.resolve()) if source != CONDA and path.exists() else source


def _patterns(upstream: _upstreams.Upstream) -> tuple[str, ...]:
    layout = _LAYOUTS[upstream.name]
    return (
        *layout.tests,
        *layout.slow_tests,
        *layout.helpers,
        *layout.module_tests.values(),
    )


def _matches(folder: pathlib.Path, patterns: tuple[str, ...]) -> list[pathlib.Path]:
    return sorted(
        {f for pattern in patterns for f in folder.glob(pattern) if f.is_file()}
    )


def _revision(
    upstream: _upstreams.Upstream, installation: _installations.Installation
) -> str:
    text = installation.read(f"{upstream.folder}/version.py") or ""
    found = re.search(r"""git_version.*?['"]([0-9a-f]{40})""", text)
    return found[1] if found else f"v{Version(installation.version).base_version}"


def _from_git(
    upstream: _upstreams.Upstream, url: str, revision: str, tree: pathlib.Path
) -> None:
    run_git = git.Git(tree, {"GIT_TERMINAL_PROMPT": "0"})
    run_git("init")
    run_git("remote", "add", "--", "origin", _absolute(url))
    run_git(
        "sparse-checkout", "set", "--no-cone", *(f"/{p}" for p in _patterns(upstream))
    )
    run_git("fetch", "--depth=1", "--filter=blob:none", "origin", revision)
    run_git("checkout", "FETCH_HEAD")


def _from_conda(upstream: _upstreams.Upstream) -> pathlib.Path:
    if upstream is not _upstreams.PYTORCH:
        raise ToolError(f"conda-forge's {upstream.name} package holds no tests")
    root = environments.CACHE / "conda"
    tests = f"pkgs/**/pytorch-{_CONDA_RELEASE}-{_CONDA_BUILD}/info/test"
    if not any(root.glob(tests)):
        if not shutil.which("micromamba"):
            raise ToolError("the tests from conda-forge need micromamba on the PATH")
        package = f"pytorch={_CONDA_RELEASE}={_CONDA_BUILD}"
        options = ["--yes", "--quiet", "--no-deps", "--override-channels", "-c", CONDA]
        command = ["micromamba", "create", *options, "-p", str(root / "env"), package]
        env = {"MAMBA_ROOT_PREFIX": str(root), "CONDA_PKGS_DIRS": str(root / "pkgs")}
        if subprocess.call(command, env=os.environ | env):
            raise ToolError(f"micromamba could not fetch {package}")
    return next(root.glob(tests))


def _copy(
    upstream: _upstreams.Upstream, tree: pathlib.Path, release: Version, source: str
) -> Suite:
    if not Suite(upstream, tree).test_files(slow=False):
        raise ToolError(f"{source} holds none of {upstream.name}'s tests")
    suite = Suite(upstream, FOLDER / upstream.name / str(release))
    shutil.rmtree(suite.folder, ignore_errors=True)
    for file in _matches(tree, _patterns(upstream)):
        target = suite.folder / file.relative_to(tree)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
    return suite
