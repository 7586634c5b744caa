"""Turn two texts into hunks whose context also suits other versions of the file."""

from __future__ import annotations

import dataclasses
import itertools
import pathlib
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence

from overlay_tools import git
from torch_onnx_overlay import _diffs

_CONTEXT = 3
_WIDER = (4, 5, 6, 8, 12, 20, 50, 10**6)
# With less context than this, a hunk could find a false home in a later release.
_FEWEST_CHARACTERS = 10


@dataclasses.dataclass(frozen=True, order=True)
class Edit:
    """The lines from `start` up to `end`, counted from 0, become `new`."""

    start: int
    end: int
    new: tuple[str, ...]


def lines_of(text: str) -> list[str]:
    return re.findall(r".*\n|.+", text)


def edits(before: str, after: str) -> list[Edit]:
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in (("a", before), ("b", after)):
            pathlib.Path(scratch, name).write_text(text, encoding="utf-8", newline="\n")
        run_git = git.Git(pathlib.Path(scratch), git.NO_SETTINGS)
        output = run_git("diff", "--no-index", "-U0", "a", "b", accept=1)
    new, found = lines_of(after), []
    for numbers in re.findall(r"(?m)^@@ -(\d+),?(\d*) \+(\d+),?(\d*)", output):
        line, count, new_line, new_count = (int(number or 1) for number in numbers)
        start = line - bool(count)
        added = new[new_line - 1 : new_line - 1 + new_count] if new_count else []
        found.append(Edit(start, start + count, tuple(added)))
    return found


def edited(lines: Sequence[str], changes: Iterable[Edit]) -> list[str]:
    result = list(lines)
    for edit in sorted(changes, reverse=True):
        result[edit.start : edit.end] = edit.new
    return result


def diff(
    path: str,
    before: str | None,
    after: str,
    known: Iterable[str] = (),
    others: Sequence[str] = (),
) -> str:
    """A file's diff. A hunk of the `known` diffs that still holds keeps its bytes.

    A new hunk gives up context if it then matches in more of the `others`, of which
    the first counts most.
    """
    if before is None:
        return _diffs.creation(path, after)
    reusable = [h for text in known for h in _diffs.hunks(text).values()]
    cutter = _Cutter(path, before, edits(before, after), others)
    hunks = cutter.hunks(reusable) or cutter.hunks([])
    assert hunks is not None  # With no hunk in its way, one can take the whole file.
    return _diffs.of_hunks(path, hunks)


@dataclasses.dataclass(frozen=True)
class _Fit:
    score: tuple[bool, int]
    hunks: list[str]


class _Cutter:
    def __init__(
        self, path: str, text: str, changes: list[Edit], others: Sequence[str]
    ) -> None:
        self._path, self._text, self._lines = path, text, lines_of(text)
        self._edits, self._others = changes, others

    def hunks(self, reusable: list[str]) -> list[str] | None:
        """None if the reused hunks leave another no room for its context."""
        hunks, low, pending = [], 0, self._edits
        size = len(self._lines)
        for start, end, hunk in [*sorted(self._holding(reusable)), (size + 1, 0, "")]:
            if start < low:
                continue
            between = [edit for edit in pending if edit.start < start]
            if between:
                if (fit := self._spread(between, low, min(start, size))) is None:
                    return None
                hunks += fit.hunks
            hunks += [hunk] if hunk else []
            pending = [
                e for e in pending[len(between) :] if not _is_within(e, start, end)
            ]
            low = end
        return hunks

    def _holding(self, hunks: list[str]) -> Iterator[tuple[int, int, str]]:
        """The lines that each covers, if it does to them just what the edits do."""
        for text in hunks:
            hunk = self._parse(text)
            if (offset := _find(hunk, self._text)) is None:
                continue
            start = self._text.count("\n", 0, offset)
            end = start + len(lines_of(hunk.old))
            inside = [
                Edit(edit.start - start, edit.end - start, edit.new)
                for edit in self._edits
                if _is_within(edit, start, end)
            ]
            if "".join(edited(self._lines[start:end], inside)) == hunk.new:
                yield start, end, text

    def _spread(self, group: list[Edit], low: int, high: int) -> _Fit | None:
        """One hunk, or several if the edits are far apart or match better apart."""
        if group[0].start < low or group[-1].end > high:
            return None
        gaps = [b.start - a.end for a, b in itertools.pairwise(group)]
        gap = max(gaps, default=0)
        whole = None if gap > 2 * _CONTEXT else self._fit(group, low, high)
        if not gap or (whole and whole.score == (True, len(self._others))):
            return whole
        index = gaps.index(gap) + 1
        middle = group[index].start - gap // 2
        left = self._spread(group[:index], low, middle)
        right = self._spread(group[index:], middle, high)
        if left and right:
            parts = _Fit(min(left.score, right.score), left.hunks + right.hunks)
            if whole is None or parts.score > whole.score:
                return parts
        return whole or self._fit(group, low, high)

    def _fit(self, group: list[Edit], low: int, high: int) -> _Fit | None:
        """The hunk with the best score, and among those the most usual context."""
        narrow = itertools.product(range(_CONTEXT + 1), range(1, _CONTEXT + 1))
        sizes = sorted(narrow, key=lambda size: (sum(size), min(size)), reverse=True)
        best = None
        for lead, trail in [*sizes, *((size, size) for size in _WIDER)]:
            start = max(group[0].start - lead, low)
            end = min(group[-1].end + trail, high)
            text = self._render(group, start, end)
            score = self._score(
                self._parse(text), is_narrow=lead + trail < 2 * _CONTEXT
            )
            if score is not None and (best is None or score > best.score):
                best = _Fit(score, [text])
                if score == (True, len(self._others)):
                    break
        return best

    def _score(self, hunk: _diffs.Hunk, *, is_narrow: bool) -> tuple[bool, int] | None:
        """Whether it matches in the first of the others, and in how many."""
        offset = _find(hunk, self._text)
        if offset is None or (is_narrow and len(hunk.old.strip()) < _FEWEST_CHARACTERS):
            return None
        scope, matches = _scope(self._text, offset), []
        for other in self._others:
            found = _find(hunk, other)
            if is_narrow and found is not None and _scope(other, found) != scope:
                return None
            matches.append(found is not None)
        return all(matches[:1]), sum(matches)

    def _render(self, group: list[Edit], start: int, end: int) -> str:
        rows, position = [], start
        for edit in [*group, Edit(end, end, ())]:
            rows += [f" {line}" for line in self._lines[position : edit.start]]
            rows += [f"-{line}" for line in self._lines[edit.start : edit.end]]
            rows += [f"+{line}" for line in edit.new]
            position = edit.end
        earlier = [edit for edit in self._edits if edit < group[0]]
        old = f"{start + (end > start)},{end - start}"
        size = end - start + _growth(group)
        new = f"{start + _growth(earlier) + (size > 0)},{size}"
        titles = (s for s in reversed(self._lines[:start]) if re.match(r"[A-Za-z_]", s))
        header = f"@@ -{old} +{new} @@ {next(titles, '')[:80]}".rstrip()
        return f"{header}\n" + "".join(map(_diffs.terminated, rows))

    def _parse(self, text: str) -> _diffs.Hunk:
        return _diffs.parse(_diffs.of_hunks(self._path, [text]))[2][0]


def _is_within(edit: Edit, start: int, end: int) -> bool:
    return start <= edit.start and edit.end <= end


def _growth(changes: Iterable[Edit]) -> int:
    return sum(len(edit.new) - (edit.end - edit.start) for edit in changes)


def _find(hunk: _diffs.Hunk, text: str) -> int | None:
    try:
        return _diffs.locate(hunk, text)
    except _diffs.PatchError:
        return None


def _scope(text: str, offset: int) -> str:
    """The name of the top-level function or class that begins last before here."""
    start = max(text.rfind(f"\n{word} ", 0, offset + 6) for word in ("def", "class"))
    found = re.compile(r"\n\w+ (\w+)").match(text, start) if start >= 0 else None
    return found[1] if found else ""
