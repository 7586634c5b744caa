"""The projects that the overlay patches, and their installed releases."""

from __future__ import annotations

import dataclasses
import importlib.metadata
import importlib.util
import pathlib
import sys

from packaging.version import Version

from torch_onnx_overlay import _hook


@dataclasses.dataclass(frozen=True)
class Upstream:
    name: str
    distribution: str
    repository: str
    # Oldest first. Their precision is the project's: torch 2.9.1 counts as 2.9.
    tested: tuple[str, ...]

    @property
    def folder(self) -> str:
        """The folder that patches can change, as a path in upstream's repository."""
        return _hook.PACKAGES[self.name].replace(".", "/")

    def owns(self, path: str) -> bool:
        return path.startswith(f"{self.folder}/") and path.endswith(".py")

    def release(self, version: str) -> Version:
        """The release that a version belongs to, nightly and local builds included."""
        parts = Version(version).release[: self.tested[0].count(".") + 1]
        return Version(".".join(map(str, parts)))

    def untested_note(self, version: str) -> str | None:
        newest = self.tested[-1]
        if self.release(version) <= Version(newest):
            return None
        return f"{self.distribution} {version} is newer than any tested ({newest})."

    def installed(self) -> Installation | None:
        """Locate the project without importing it."""
        finders = (f for f in sys.meta_path if not isinstance(f, _hook.Finder))
        specs = (finder.find_spec(self.distribution, None) for finder in finders)
        spec = next(filter(None, specs), None)
        if spec is None or spec.origin is None:
            return None
        try:
            version = importlib.metadata.version(self.distribution)
        except importlib.metadata.PackageNotFoundError:
            return None
        return Installation(pathlib.Path(spec.origin).parents[1], version)


@dataclasses.dataclass(frozen=True)
class Installation:
    root: pathlib.Path
    version: str

    def read(self, path: str) -> str | None:
        """A source file's text with Unix line ends, or None if it is not there."""
        try:
            return importlib.util.decode_source((self.root / path).read_bytes())
        except FileNotFoundError:
            return None


PYTORCH = Upstream(
    name="pytorch",
    distribution="torch",
    repository="https://github.com/pytorch/pytorch",
    tested=("2.8", "2.9", "2.10", "2.11", "2.12", "2.13", "2.14", "2.15", "2.16"),
)
ONNXSCRIPT = Upstream(
    name="onnxscript",
    distribution="onnxscript",
    repository="https://github.com/microsoft/onnxscript",
    tested=("0.7.0", "0.7.1", "0.7.2"),
)
ALL = (PYTORCH, ONNXSCRIPT)
