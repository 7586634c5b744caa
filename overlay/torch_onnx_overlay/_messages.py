"""The trailers of a patch's message."""

from __future__ import annotations

import re

_TRAILER = re.compile(r"([A-Z][\w-]*): +(.*?) *")
Trailers = tuple[tuple[str, str], ...]


def split(text: str) -> tuple[str, Trailers]:
    """The text, and its trailers: a last paragraph of `Key: value` lines."""
    before, _, last = text.strip().rpartition("\n\n")
    matches = list(map(_TRAILER.fullmatch, last.splitlines()))
    if not all(matches):
        return text.strip(), ()
    return before, tuple((match[1], match[2]) for match in matches if match)


def values(trailers: Trailers, key: str) -> list[str]:
    return [value for name, value in trailers if name == key]
