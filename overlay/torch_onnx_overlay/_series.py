"""Read the patches, their trailers and their backports."""

from __future__ import annotations

import dataclasses
import functools
import pathlib

from packaging.version import Version

from torch_onnx_overlay import _backports, _diffs, _messages, _settings, _upstreams


def _read(file: pathlib.Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise _diffs.PatchError(f"{file.name} cannot be read: {error}") from error


@dataclasses.dataclass(frozen=True)
class Series:
    upstream: _upstreams.Upstream
    root: pathlib.Path

    @property
    def file(self) -> pathlib.Path:
        return self.root / self.upstream.name / "series"

    def names(self) -> list[str]:
        text = self.file.read_text(encoding="utf-8-sig")
        lines = (line.partition("#")[0].strip() for line in text.splitlines())
        return list(dict.fromkeys(x.removesuffix(".patch") for x in lines if x))

    def patch_file(self, name: str) -> pathlib.Path:
        return self.file.with_name(f"{name}.patch")

    def backport_folder(self, name: str) -> pathlib.Path:
        return self.file.with_name("backports") / name

    def load(self, name: str) -> Patch:
        return Patch(self, name, *_diffs.split(_read(self.patch_file(name))))


def every(root: pathlib.Path | None = None) -> tuple[Series, ...]:
    """Each project's series, in the order in which they apply."""
    root = root or pathlib.Path(_settings.patches_folder())
    return tuple(Series(upstream, root) for upstream in _upstreams.ALL)


@dataclasses.dataclass(frozen=True)
class Patch:
    series: Series
    name: str
    message: str
    diffs: dict[str, str]

    @functools.cached_property
    def trailers(self) -> _messages.Trailers:
        return _messages.split(self.message)[1]

    def values(self, key: str) -> list[str]:
        return _messages.values(self.trailers, key)

    def trailer(self, key: str) -> str | None:
        return next(iter(self.values(key)), None)

    @property
    def needs(self) -> list[str]:
        return " ".join(self.values("Needs")).replace(",", " ").split()

    @property
    def later_needs(self) -> list[str]:
        """Its needs in a later series. No text depends on them, only behaviour."""
        series = every(self.series.root)
        later = series[series.index(self.series) + 1 :]
        return [name for name in self.needs if any(name in s.names() for s in later)]

    @property
    def sources(self) -> dict[str, str]:
        """The diffs of modules, which leaves out the tests."""
        owns = self.series.upstream.owns
        return {path: diff for path, diff in self.diffs.items() if owns(path)}

    def backports(self) -> dict[Version, pathlib.Path]:
        files = self.series.backport_folder(self.name).glob("[0-9]*.patch")
        return dict(sorted((Version(file.stem), file) for file in files))

    def backport_for(self, release: Version) -> pathlib.Path | None:
        """A backport serves the release in its name, and older ones to the next."""
        return next((f for v, f in self.backports().items() if v >= release), None)

    def sources_for(self, release: Version) -> dict[str, str]:
        """The diffs of modules, after each backport down to the release's own."""
        diffs = self.sources
        for version, file in reversed(self.backports().items()):
            if version >= release:
                diffs = _backports.apply(_read(file), diffs)
        return diffs
