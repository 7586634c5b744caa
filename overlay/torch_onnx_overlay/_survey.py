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
        self._patches = list(_files(_settings.patches_folder()))
        ours = (name for name in os.listdir(_settings.PACKAGE) if name.endswith(".py"))
        code = [os.path.join(_settings.PACKAGE, name) for name in sorted(ours)]
        self._own_key = _key([*map(_stamp, self._patches + code)])
        # The path of each module that a patch or a backport names, by its import name.
        self.paths = _cache.get("paths", self._own_key, self._find_paths)

    def _find_paths(self) -> dict[str, str]:
        named: set[bytes] = set()
        for file in self._patches:
            # The plan says what an unreadable patch means.
            with contextlib.suppress(OSError), open(file, "rb") as stream:
                named.update(re.findall(rb"diff --git a/\S+ b/(\S+)", stream.read()))
        paths = {}
        for path in sorted(map(os.fsdecode, named)):
            if upstream := _upstreams.owner(path):
                stem = upstream.installed_path(path).removesuffix(".py")
                paths[stem.removesuffix("/__init__").replace("/", ".")] = path
        return paths

    @functools.cached_property
    def key(self) -> bytes:
        """Changes with the patches, the planner, the releases and their sources."""
        sources = [
            _stamp(os.path.join(root, upstream.installed_path(path)))
            for upstream in _upstreams.ALL
            if (root := upstream.locate())
            for path in filter(upstream.owns, self.paths.values())
        ]
        return _key([self._own_key, sources, *_releases(), _settings.skipped_names()])


def _key(parts: list[object]) -> bytes:
    return _cache.digest(repr(parts).encode())


def _files(folder: str) -> Iterator[str]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        yield from _files(entry.path) if entry.is_dir() else [entry.path]


def _stamp(file: str) -> tuple[object, ...]:
    """Stands for a file's contents. On POSIX, no edit can keep the change time."""
    try:
        found = os.stat(file)
    except OSError as error:
        return file, error.errno
    return file, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def _releases() -> Iterator[tuple[str, int]]:
    """Stands for the installed versions, which importlib.metadata is slow to read."""
    packages = tuple(upstream.package for upstream in _upstreams.ALL)
    for folder in sys.path:
        with contextlib.suppress(OSError):
            for name in sorted(os.listdir(folder or ".")):
                if name.startswith(packages) and name.endswith("-info"):
                    yield name, os.stat(os.path.join(folder, name)).st_mtime_ns
