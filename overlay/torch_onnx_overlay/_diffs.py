"""Apply git diffs to text: exact and unique context, at any offset, with no fuzz."""

from __future__ import annotations

import dataclasses
import functools
import re
import zlib
from collections.abc import Iterable

import unidiff


class PatchError(Exception):
    """A patch is damaged, or does not match the source."""


@dataclasses.dataclass(frozen=True)
class Hunk:
    line: int
    old: str
    new: str
    # As in `git apply`, a hunk that touched an end of the file must touch it again.
    at_start: bool
    at_end: bool


def split(text: str) -> tuple[str, dict[str, str]]:
    """Cut a patch into the text before its diffs, and the diff of each path."""
    head, *parts = re.split(r"^(?=diff --git a/)", text, flags=re.MULTILINE)
    return head, {p.partition("\n")[0].rpartition(" b/")[2]: p for p in parts}


def hunks(diff: str) -> dict[str, str]:
    """The text of each hunk of a file's diff, by an id that ignores line numbers."""
    parts = re.split(r"^(?=@@ )", diff, flags=re.MULTILINE)[1:]
    bodies = (part.partition("\n")[2].encode() for part in parts)
    return {f"{zlib.crc32(b):08x}": p for b, p in zip(bodies, parts, strict=True)}


def of_hunks(path: str, parts: Iterable[str]) -> str:
    ordered = sorted(
        parts, key=lambda hunk: int(re.split("[-, ]+", hunk, maxsplit=2)[1])
    )
    return (
        f"diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n{''.join(ordered)}"
    )


def creation(path: str, text: str) -> str:
    """The diff that creates a file."""
    head = f"diff --git a/{path} b/{path}\nnew file mode 100644\n"
    if not (rows := [terminated(f"+{s}") for s in re.findall(r".*\n|.+", text)]):
        return head
    return (
        f"{head}--- /dev/null\n+++ b/{path}\n@@ -0,0 +1,{len(rows)} @@\n{''.join(rows)}"
    )


def creates(diff: str) -> bool:
    return diff.partition("\n")[2].startswith("new file mode")


def terminated(row: str) -> str:
    return row if row.endswith("\n") else f"{row}\n\\ No newline at end of file\n"


@functools.lru_cache(maxsize=2048)
def parse(diff: str, reverse: bool = False) -> tuple[bool, bool, list[Hunk]]:
    """Whether one file's diff creates it, whether it deletes it, and its hunks."""
    try:
        (file,) = unidiff.PatchSet(diff)
    except (unidiff.UnidiffParseError, ValueError) as error:
        raise PatchError(f"the diff is damaged: {error}".strip()) from error
    creates, deletes = file.source_file == "/dev/null", file.target_file == "/dev/null"
    if not file and not creates:
        raise PatchError("the diff is damaged: it has no hunk")
    if reverse:
        creates, deletes = deletes, creates
    return creates, deletes, [_read_hunk(hunk, reverse) for hunk in file]


def apply(diff: str, source: str | None, *, reverse: bool = False) -> str | None:
    """Apply one file's diff. None stands for a file that does not exist."""
    creates, deletes, hunks = parse(diff, reverse)
    if creates != (source is None):
        raise PatchError("the file exists already" if creates else "the file is gone")

    text = source or ""
    pieces, position = [], 0
    for start, hunk in sorted(
        ((locate(h, text), h) for h in hunks), key=lambda p: p[0]
    ):
        if start < position:
            raise PatchError(f"the hunk at line {hunk.line} overlaps another")
        pieces += [text[position:start], hunk.new]
        position = start + len(hunk.old)
    return None if deletes else "".join(pieces) + text[position:]


def _read_hunk(hunk: unidiff.Hunk, reverse: bool) -> Hunk:
    lines: list[tuple[str, str]] = []
    for line in hunk:
        if line.line_type == "\\":  # No newline at end of file
            lines[-1] = (lines[-1][0], lines[-1][1].removesuffix("\n"))
        elif line.line_type:
            lines.append((line.line_type, line.value))
    old = "".join(text for kind, text in lines if kind != "+")
    new = "".join(text for kind, text in lines if kind != "-")
    start = hunk.source_start
    if reverse:
        old, new, start = new, old, hunk.target_start
    if old == new:
        raise PatchError(f"the diff is damaged: the hunk at line {start} is empty")
    at_end = lines[-1][0] != " " or not old.endswith("\n")
    return Hunk(start, old, new, at_start=start <= 1, at_end=at_end)


def locate(hunk: Hunk, text: str) -> int:
    # The leading newline ties a match to the start of a line, and NUL, which Python
    # source cannot hold, ties it to an end of the file.
    haystack = f"\0\n{text}\0"
    needle = "\0" * hunk.at_start + f"\n{hunk.old}" + "\0" * hunk.at_end
    found = haystack.find(needle)
    if found < 0:
        raise PatchError(f"the hunk at line {hunk.line} does not match")
    if haystack.find(needle, found + 1) >= 0:
        raise PatchError(f"the hunk at line {hunk.line} matches more than once")
    return 0 if hunk.at_start else found - 1
