"""A quick look at what a plan would read, which spares most processes the plan."""

from __future__ import annotations

import contextlib
import functools
import os
import re
import sys
from collections.abc import Iterator

from torch_onnx_overlay import _cache, _settings, _upstreams


class Survey:
    def __init__(self) -> None:
        # The path of each module that a patch or a backport names, by its import name.
        self.paths: dict[str, str] = {}
        self._digests: list[object] = []
        named: set[bytes] = set()
        for file in _files(_settings.patches_folder()):
            data = _read(file)
            self._digests += [file, _cache.digest(data)]
            named.update(re.findall(rb"diff --git a/\S+ b/(\S+)", data))
        for path in sorted(map(os.fsdecode, named)):
            if upstream := _upstreams.owner(path):
                stem = upstream.installed_path(path).removesuffix(".py")
                self.paths[stem.removesuffix("/__init__").replace("/", ".")] = path

    @functools.cached_property
    def key(self) -> bytes:
        """Changes with the patches, the planner, the releases and their sources."""
        ours = (name for name in os.listdir(_settings.PACKAGE) if name.endswith(".py"))
        files = [os.path.join(_settings.PACKAGE, name) for name in sorted(ours)]
        for upstream in _upstreams.ALL:
            if root := upstream.locate():
                paths = filter(upstream.owns, self.paths.values())
                files += [os.path.join(root, upstream.installed_path(p)) for p in paths]
        sources = [(file, _cache.digest(_read(file))) for file in files]
        parts = (self._digests, sources, list(_releases()), _settings.skipped_names())
        return _cache.digest(repr(parts).encode())


def _files(folder: str) -> Iterator[str]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        yield from _files(entry.path) if entry.is_dir() else [entry.path]


def _read(file: str) -> bytes:
    try:
        with open(file, "rb", buffering=0) as stream:
            return stream.read()
    except OSError as error:  # The plan says what that means.
        return repr(error).encode()


def _releases() -> Iterator[tuple[str, int]]:
    """Stands for the installed versions, which importlib.metadata is slow to read."""
    packages = tuple(upstream.package for upstream in _upstreams.ALL)
    for folder in sys.path:
        with contextlib.suppress(OSError):
            for name in sorted(os.listdir(folder or ".")):
                if name.startswith(packages) and name.endswith("-info"):
                    yield name, os.stat(os.path.join(folder, name)).st_mtime_ns
