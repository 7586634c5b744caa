"""The checkout's patches and regression tests, as files to find and to write."""

from __future__ import annotations

import hashlib
import pathlib
from collections.abc import Iterator, Mapping

from packaging.version import Version

from overlay_tools import ROOT, ToolError
from overlay_tools.patches import messages
from torch_onnx_overlay import _diffs, _installations, _planning, _series

SERIES = _series.every(ROOT / "patches")
TESTS = ROOT / "upstream_tests"
_TEST_PATHS = {
    "pytorch": "test/onnx/exporter/test_{}.py",
    "onnxscript": "tests/regressions/{}_test.py",
    "onnx-ir": "src/onnx_ir/{}_test.py",
    "torchvision": "test/test_{}.py",
}


def load(series: _series.Series, name: str) -> _series.Patch:
    try:
        return series.load(name)
    except _diffs.PatchError as error:
        raise ToolError(str(error)) from error


def patches() -> Iterator[_series.Patch]:
    return (load(series, name) for series in SERIES for name in series.names())


def names() -> list[str]:
    return [name for series in SERIES for name in series.names()]


def find(name: str) -> _series.Patch:
    name = name.removesuffix(".patch")
    for series in SERIES:
        if name in series.names():
            return load(series, name)
    raise ToolError(f"no patch is named {name!r}; see patches/*/series")


def with_needs(*chosen: str) -> list[str]:
    """The names of patches and of all that they need, in the order of the series."""
    wanted, order = set(chosen), names()
    for name in reversed(order):
        if name in wanted:
            wanted.update(find(name).needs)
    return [name for name in order if name in wanted]


def served_versions(patch: _series.Patch) -> list[str]:
    """The tested versions that the patch's trailers leave to it, oldest first."""
    upstream = patch.series.upstream
    return [
        version
        for version in upstream.tested
        if not _planning.exclusion(patch, _installations.release_of(upstream, version))
    ]


def home_version(patch: _series.Patch) -> str:
    """The version that a patch's own file fits: the newest that it serves."""
    return (served_versions(patch) or patch.series.upstream.tested)[-1]


def home_release(patch: _series.Patch) -> Version:
    """The newest stable release that it serves. An edit there is no backport."""
    upstream = patch.series.upstream
    version = min(Version(home_version(patch)), Version(upstream.stable))
    return _installations.release_of(upstream, str(version))


def digest(patch: _series.Patch) -> str:
    """Changes with the message, the diffs of modules and the backports."""
    backports = (f.read_text(encoding="utf-8") for f in patch.backports().values())
    text = "".join([patch.message, *patch.sources.values(), *backports])
    return hashlib.sha256(text.encode()).hexdigest()


def test_path(patch: _series.Patch) -> str:
    """Where a patch's test goes in upstream's repository."""
    pattern = _TEST_PATHS[patch.series.upstream.name]
    return pattern.format(patch.name.replace("-", "_"))


def test_id(file: pathlib.Path) -> str:
    """pytest's name for a file in upstream_tests/."""
    return file.relative_to(TESTS).as_posix()


def test_file(patch: _series.Patch) -> pathlib.Path:
    """The editable copy of a patch's test."""
    return TESTS / patch.series.upstream.name / test_path(patch)


def render(patch: _series.Patch) -> str:
    """A patch file's text, with the test as it now is in upstream_tests/."""
    diffs = patch.sources
    if (test := test_file(patch)).exists():
        path, lines = test_path(patch), test.read_text(encoding="utf-8").split("\n")
        lines = lines[:-1] if lines[-1] == "" else lines
        diffs[path] = (
            f"diff --git a/{path} b/{path}\nnew file mode 100644\n"
            f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1,{len(lines)} @@\n"
        ) + "".join(f"+{line}\n" for line in lines)
    return _join(patch.message, diffs)


def render_backport(patch: _series.Patch, diffs: Mapping[str, str]) -> str:
    """A backport that turns the patch's diffs into `diffs`, and repeats none."""
    message = messages.Message.parse(patch.message)
    omitted = tuple(("Omits", path) for path in patch.sources if path not in diffs)
    subject = f"Backport of {patch.name}"
    head = messages.Message(message.author, message.date, subject, "", omitted).head
    return _join(head, {p: d for p, d in diffs.items() if d != patch.sources.get(p)})


def _join(head: str, diffs: Mapping[str, str]) -> str:
    return head + "".join(diffs[path] for path in sorted(diffs))
