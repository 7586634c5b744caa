"""A backport holds the hunks that differ from the next newer release's.

Its trailer `Replaces: PATH ID...` names the newer hunks that it does without, and
`Omits: PATH` a whole file. Its diff of a file that the patch creates edits that file.
"""

from __future__ import annotations

from collections.abc import Mapping

from torch_onnx_overlay import _diffs, _messages


def apply(backport: str, newer: Mapping[str, str]) -> dict[str, str]:
    """The diff of each path on the backport's releases, given those on newer ones."""
    message, own = _diffs.split(backport)
    trailers = _messages.split(message)[1]
    omitted = _messages.values(trailers, "Omits")
    diffs = {path: diff for path, diff in newer.items() if path not in omitted}
    lists = map(str.split, _messages.values(trailers, "Replaces"))
    replaced = {path: ids for path, *ids in lists}
    for path in {**replaced, **own}:
        diffs[path] = _combine(
            path, diffs.get(path), own.get(path), replaced.get(path, [])
        )
    return diffs


def _combine(path: str, newer: str | None, own: str | None, replaced: list[str]) -> str:
    if newer and own and _diffs.creates(newer):
        text = _diffs.apply(own, _diffs.apply(newer, None))
        return _diffs.creation(path, text or "")
    if own and _diffs.creates(own):
        return own
    hunks = _diffs.hunks(newer or "")
    if not hunks.keys() >= set(replaced):
        raise _diffs.PatchError(f"{path}: the backport replaces a hunk that is gone")
    kept = [hunk for id, hunk in hunks.items() if id not in replaced]
    return _diffs.of_hunks(path, [*kept, *_diffs.hunks(own or "").values()])
