"""Write a patch's backports, each as its difference from the next newer one."""

from __future__ import annotations

import dataclasses
import pathlib
from collections.abc import Mapping

from packaging.version import Version

from overlay_tools.patches import hunks, messages
from torch_onnx_overlay import _backports, _diffs, _series

Diffs = Mapping[str, str]


@dataclasses.dataclass(frozen=True)
class Chain:
    # The text of each backport. None means that it is no longer needed.
    files: dict[pathlib.Path, str | None]
    # The paths at which a backport could not follow the newer release's change.
    left_behind: list[str]


def rewrite(
    old: _series.Patch, newest: Diffs, changed: Mapping[Version, Diffs]
) -> Chain:
    """The backports once the patch has the diffs `newest`, and releases `changed`."""
    chain = Chain({}, [])
    newer_before, newer = old.sources, newest
    for release in sorted({*old.backports(), *changed}, reverse=True):
        before = old.sources_for(release)
        now = changed.get(release)
        if now is None:
            now, stuck = _follow(old, newer_before, before, newer)
            chain.left_behind.extend(f"{release}: {path}" for path in stuck)
        file = old.series.backport_folder(old.name) / f"{release}.patch"
        chain.files[file] = _render(old, newer, now)
        newer_before, newer = before, now
    return chain


def _follow(
    patch: _series.Patch, newer_before: Diffs, before: Diffs, newer: Diffs
) -> tuple[Diffs, list[str]]:
    """Make the same departures from the new diffs, or else keep the file's old diff."""
    diffs: dict[str, str] = {}
    stuck = []
    for path in sorted({*newer_before, *before, *newer}):
        base, was, now = (_only(path, d) for d in (newer_before, before, newer))
        try:
            backport = _render(patch, base, was)
            diffs |= _backports.apply(backport, now) if backport else now
        except _diffs.PatchError:
            diffs |= was
            stuck.append(path)
    return diffs, stuck


def _only(path: str, diffs: Diffs) -> dict[str, str]:
    return {path: diffs[path]} if path in diffs else {}


def _render(patch: _series.Patch, newer: Diffs, diffs: Diffs) -> str | None:
    trailers, parts = [], []
    for path in sorted({*newer, *diffs}):
        theirs, ours = (_diffs.hunks(d.get(path, "")) for d in (newer, diffs))
        created = [path in d and _diffs.creates(d[path]) for d in (newer, diffs)]
        if theirs.keys() == ours.keys():
            continue
        if all(created):
            old, new = (_diffs.apply(d[path], None) or "" for d in (newer, diffs))
            parts.append(hunks.diff(path, old, new))
        elif any(created) or path not in diffs:
            trailers += [("Omits", path)] * (path in newer)
            parts.append(diffs.get(path, ""))
        else:
            if replaced := [id for id in theirs if id not in ours]:
                trailers.append(("Replaces", " ".join([path, *replaced])))
            if added := [hunk for id, hunk in ours.items() if id not in theirs]:
                parts.append(_diffs.of_hunks(path, added))
    if not trailers and not parts:
        return None
    message = dataclasses.replace(
        messages.Message.parse(patch.message),
        subject=f"Backport {patch.name}",
        body="",
        trailers=tuple(trailers),
    )
    return message.head + "".join(parts)
