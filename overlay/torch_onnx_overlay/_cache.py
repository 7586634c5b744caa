"""Keep a computed value on disk, under a key that holds all that it depends on.

A missing, stale, damaged or unwritable entry costs time and nothing else.
"""

from __future__ import annotations

import contextlib
import functools
import importlib.util
import marshal
import os
import stat
import sys
from collections.abc import Callable, Iterator

from torch_onnx_overlay import _settings

# The hash of a .pyc file. It also changes with Python's bytecode.
digest = importlib.util.source_hash
_DIGEST_SIZE = 8


def get[Value](name: str, key: bytes, compute: Callable[[], Value]) -> Value:
    """The value must be one that `marshal` takes. A new key replaces the old entry."""
    if (folder := _folder()) is None:
        return compute()
    file = os.path.join(folder, name)
    with contextlib.suppress(OSError), open(file, "rb") as stream:
        seal, payload = stream.read(_DIGEST_SIZE), stream.read()
        if seal == digest(key + payload):
            return marshal.loads(payload)
    value = compute()
    payload = marshal.dumps(value)  # type: ignore[arg-type]
    # A reader that races with a writer sees a broken seal, and computes for itself.
    with contextlib.suppress(OSError), open(file, "wb") as stream:
        stream.write(digest(key + payload) + payload)
    return value


@functools.cache
def _folder() -> str | None:
    """This environment's entries. They hold code, so only their user may write them."""
    owner = (_settings.PACKAGE, sys.prefix, sys.flags.optimize)
    for parent in _parents():
        with contextlib.suppress(OSError):
            os.makedirs(parent, mode=0o700, exist_ok=True)
            if _is_private(parent):
                folder = os.path.join(parent, digest(repr(owner).encode()).hex())
                os.makedirs(folder, exist_ok=True)
                return folder
    return None


def _parents() -> Iterator[str]:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    if os.path.isabs(home):
        yield os.path.join(home, "torch-onnx-overlay", "modules")
    if os.name == "posix":
        scratch = os.environ.get("TMPDIR") or "/tmp"
        yield os.path.join(scratch, f"torch-onnx-overlay-{os.geteuid()}")


def _is_private(folder: str) -> bool:
    if os.name != "posix":
        return True
    found = os.lstat(folder)
    others_write = found.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    is_own = stat.S_ISDIR(found.st_mode) and found.st_uid == os.geteuid()
    return is_own and not others_write
