"""The checkout's patches and regression tests, as files to find and to write."""

from __future__ import annotations

import hashlib
import pathlib
from collections.abc import Collection, Iterator

from packaging.version import Version

from overlay_tools import ROOT, ToolError
from overlay_tools.patches import placement
from torch_onnx_overlay import _diffs, _installations, _planning, _series

SERIES = _series.every(ROOT / "patches")
TESTS = placement.TESTS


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


def expanded(chosen: Collection[str]) -> list[str]:
    """The patches that these names of patches or series mean. None means all."""
    series = {one.upstream.name: one.names() for one in SERIES}
    found = (n for name in chosen for n in series.get(name, [name]))
    return [find(name).name for name in found] if chosen else names()


def with_needs(*chosen: str) -> list[str]:
    """The names of patches and of all that they need, in the order of the series."""
    wanted, pending, order = set(), list(chosen), names()
    while pending:
        if (name := pending.pop()) not in wanted and name in order:
            wanted.add(name)
            pending += find(name).needs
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
    """Changes with the message, the backports, and all diffs but its own test's."""
    backports = (f.read_text(encoding="utf-8") for f in patch.backports().values())
    diffs = patch.sources | placement.edits(patch)
    text = "".join([patch.message, *diffs.values(), *backports])
    return hashlib.sha256(text.encode()).hexdigest()


def test_id(file: pathlib.Path) -> str:
    """pytest's name for a file in upstream_tests/."""
    return file.relative_to(TESTS).as_posix()


def test_file(patch: _series.Patch) -> pathlib.Path:
    """The editable copy of a patch's test."""
    if (file := placement.find(patch)) is None:
        folder = TESTS.relative_to(ROOT) / patch.series.upstream.name
        wanted = " or ".join(placement.file_names(patch)[:2])
        raise ToolError(f"{patch.name} has no test yet. Write {wanted} under {folder}")
    return file


def render(patch: _series.Patch) -> str:
    """A patch file's text, with the test as it now is in upstream_tests/."""
    diffs = patch.sources | placement.diffs(patch)
    return patch.message + "".join(diffs[path] for path in sorted(diffs))
