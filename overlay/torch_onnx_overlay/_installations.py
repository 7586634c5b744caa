"""A release of an upstream project, and its sources on disk."""

from __future__ import annotations

import dataclasses
import importlib.metadata
import importlib.util
import pathlib

from packaging.version import Version

from torch_onnx_overlay import _upstreams


def release_of(upstream: _upstreams.Upstream, version: str) -> Version:
    """The release that a version belongs to, nightly and local builds included."""
    return Version(".".join(map(str, Version(version).release[: upstream.precision])))


def read_source(file: pathlib.Path) -> str | None:
    """A source file's text with Unix line ends, or None if it is not there."""
    try:
        return importlib.util.decode_source(file.read_bytes())
    except FileNotFoundError:
        return None


@dataclasses.dataclass(frozen=True)
class Installation:
    upstream: _upstreams.Upstream
    root: pathlib.Path
    version: str

    @property
    def release(self) -> Version:
        return release_of(self.upstream, self.version)

    @property
    def untested_note(self) -> str | None:
        name, newest = self.upstream.distribution, self.upstream.tested[-1]
        if Version(newest).is_prerelease:
            is_newer = Version(self.version) > Version(newest)
        else:
            is_newer = self.release > release_of(self.upstream, newest)
        note = f"{name} {self.version} is newer than any tested ({newest})."
        return note if is_newer else None

    def file(self, path: str) -> pathlib.Path:
        return self.root / self.upstream.installed_path(path)

    def read(self, path: str) -> str | None:
        return read_source(self.file(path))


def installed(upstream: _upstreams.Upstream) -> Installation | None:
    if (root := upstream.locate()) is None:
        return None
    try:
        version = importlib.metadata.version(upstream.distribution)
    except importlib.metadata.PackageNotFoundError:
        return None
    return Installation(upstream, pathlib.Path(root), version)
