"""The checkout's patches and regression tests, as files to find and to write."""

from __future__ import annotations

import hashlib
import pathlib
from collections.abc import Iterator, Mapping

from packaging.version import Version

from overlay_tools import ROOT, ToolError, messages
from torch_onnx_overlay import _diffs, _planning, _series, _upstreams

SERIES = tuple(_series.Series(u, ROOT / "patches") for u in _upstreams.ALL)
TESTS = ROOT / "upstream_tests"
_TEST_PATHS = {
    "pytorch": "test/onnx/exporter/test_{}.py",
    "onnxscript": "tests/regressions/{}_test.py",
}


def load(series: _series.Series, name: str) -> _series.Patch:
    try:
        return series.load(name)
    except _diffs.PatchError as error:
        raise ToolError(str(error)) from error


def patches() -> Iterator[_series.Patch]:
    return (load(series, name) for series in SERIES for name in series.names())


def find(name: str) -> _series.Patch:
    for patch in patches():
        if patch.name == name.removesuffix(".patch"):
            return patch
    raise ToolError(f"no patch is named {name!r}; see patches/*/series")


def with_needs(patch: _series.Patch) -> list[str]:
    """The names of a patch and of all that it needs, in the series' order."""
    names = {patch.name}.union(*(with_needs(find(need)) for need in patch.needs))
    return [name for name in patch.series.names() if name in names]


def home_release(patch: _series.Patch) -> Version:
    """The release that a patch is written against: the newest that it serves."""
    releases = [Version(release) for release in patch.series.upstream.tested]
    served = (r for r in releases if _planning.exclusion(patch, r) is None)
    return max(served, default=releases[-1])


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
    omitted = tuple(f"Omits: {path}" for path in patch.sources if path not in diffs)
    subject = f"Backport of {patch.name}"
    head = messages.Message(message.author, message.date, subject, "", omitted).head
    return _join(head, {p: d for p, d in diffs.items() if d != patch.sources.get(p)})


def _join(head: str, diffs: Mapping[str, str]) -> str:
    return head + "".join(diffs[path] for path in sorted(diffs))
