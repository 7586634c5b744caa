"""Read the patches, their trailers and their backports."""

from __future__ import annotations

import dataclasses
import pathlib
import re

from packaging.version import Version

from torch_onnx_overlay import _diffs, _upstreams

_PACKAGE = pathlib.Path(__file__).parent
# A wheel carries the patches inside the package. A checkout has them at its root.
FOLDER = _PACKAGE / "patches"
if not FOLDER.is_dir():
    FOLDER = _PACKAGE.parents[1] / "patches"


def trailers(message: str, key: str) -> list[str]:
    """The values of the `key: value` lines in a message's last paragraph."""
    paragraph = message.rstrip().rpartition("\n\n")[2]
    return re.findall(rf"^{key}: *(.*?) *$", paragraph, flags=re.MULTILINE)


def read(file: pathlib.Path) -> tuple[str, dict[str, str]]:
    """A patch file's mail header and message, and its diff of each path."""
    try:
        return _diffs.split(file.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeError) as error:
        raise _diffs.PatchError(f"{file.name} cannot be read: {error}") from error


@dataclasses.dataclass(frozen=True)
class Series:
    upstream: _upstreams.Upstream
    root: pathlib.Path = FOLDER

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
        return Patch(self, name, *read(self.patch_file(name)))


@dataclasses.dataclass(frozen=True)
class Patch:
    series: Series
    name: str
    message: str
    diffs: dict[str, str]

    def trailer(self, key: str) -> str | None:
        return next(iter(trailers(self.message, key)), None)

    @property
    def needs(self) -> list[str]:
        return " ".join(trailers(self.message, "Needs")).replace(",", " ").split()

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
        """A backport replaces the diffs of the files that it names, and no others."""
        backport = self.backport_for(release)
        if backport is None:
            return self.sources
        message, diffs = read(backport)
        omitted = trailers(message, "Omits")
        return {p: d for p, d in (self.sources | diffs).items() if p not in omitted}
