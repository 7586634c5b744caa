"""What a commit of overlay/vendor/ makes of its patch's file and its backports."""

from __future__ import annotations

import dataclasses
import pathlib
from collections.abc import Iterator, Mapping

from packaging.version import Version

from overlay_tools import ToolError
from overlay_tools.editing import vendor
from overlay_tools.patches import backports, hunks, messages, placement, store
from overlay_tools.running import releases
from torch_onnx_overlay import _diffs, _installations, _planning, _series

# The text that each file should have. None means that it should not exist.
Files = dict[pathlib.Path, "str | None"]
Diffs = dict[str, str]


def files(
    series: _series.Series, commit: vendor.Commit, record: vendor.Record
) -> Files:
    file, release = series.patch_file(commit.name), record.release(series.upstream)
    new = _series.Patch(series, commit.name, commit.message.head, {})
    old = store.load(series, commit.name) if file.exists() else new
    if messages.Message.parse(old.message) == commit.message:
        new = dataclasses.replace(new, message=old.message)

    served = old.sources_for(release)
    edited = _sources(new, commit, record, served, old.sources)
    newest, result = old.sources, {}
    if edited != served:
        is_merged = commit.name in record.merged
        newest, changed = _place(old, new, edited, release, is_merged=is_merged)
        chain = backports.rewrite(old, newest, changed)
        result = chain.files
        for where in [] if is_merged else chain.left_behind:
            print(f"{old.name}: make your edit in this backport too: {where}")
    diffs = newest | _test_edits(old, commit, record)
    return result | {file: store.render(dataclasses.replace(new, diffs=diffs))}


def _place(
    old: _series.Patch,
    new: _series.Patch,
    edited: Diffs,
    release: Version,
    *,
    is_merged: bool,
) -> tuple[Diffs, dict[Version, Diffs]]:
    """The patch's own diffs, and those of each older release that must differ."""
    home = store.home_release(new)
    if not old.diffs:
        return edited, {}
    if release < home:
        return old.sources, {release: edited}
    if old.backport_for(release):
        return _shared(old, edited, release), {release: edited}
    versions = store.served_versions(new)
    served = (_installations.release_of(old.series.upstream, v) for v in versions)
    former = max((older for older in served if older < release), default=None)
    if former and release > home and is_merged:
        return edited, {former: _kept(old, edited, former)}
    return edited, {}


def _shared(old: _series.Patch, edited: Diffs, release: Version) -> Diffs:
    """The pre-release's diffs, with each edit that spares the backport's hunks."""
    newest, served = dict(old.sources), old.sources_for(release)
    for path in {*served, *edited}:
        own, was, now = (
            _diffs.hunks(d.get(path, "")) for d in (newest, served, edited)
        )
        if was.keys() == own.keys():
            newest.pop(path, None)
            newest |= {path: edited[path]} if path in edited else {}
        elif was.keys() == now.keys():
            continue
        elif was.keys() - own.keys() <= now.keys():
            kept = [hunk for id, hunk in own.items() if id in now or id not in was]
            added = [hunk for id, hunk in now.items() if id not in was]
            newest[path] = _diffs.of_hunks(path, kept + added)
        else:
            print(f"{old.name}: make your edit on the pre-release too: {path}")
    return newest


def _kept(old: _series.Patch, edited: Diffs, home: Version) -> Diffs:
    """The former diffs for that release, unless the new ones do the same there."""
    diffs = old.sources_for(home)
    for found in releases.at_hand(old.series.upstream):
        if found.release == home:
            before = releases.before(releases.plan([found]), old.name)
            for path in diffs.keys() & edited.keys():
                text = before(path)
                if (done := _result(edited[path], text)) and done == _result(
                    diffs[path], text
                ):
                    diffs[path] = edited[path]
    return diffs


def _sources(
    patch: _series.Patch,
    commit: vendor.Commit,
    record: vendor.Record,
    served: Mapping[str, str],
    newest: Mapping[str, str],
) -> Diffs:
    """A diff that still holds keeps its bytes, though its lines have moved."""
    diffs = {}
    for path in filter(patch.series.upstream.owns, commit.paths):
        before, after = commit.texts(path)
        alone = _alone(patch, record, path)
        diff = served.get(path, "")
        if _result(diff, before) != after:
            known = [d[path] for d in (served, newest) if path in d]
            diff = hunks.diff(path, before, after, known, _others(patch, path, alone))
        if before and alone and not _result(diff, alone):
            # Perhaps only its context holds a line of a patch that it does not need.
            narrower = hunks.diff(path, before, after, [], _others(patch, path, alone))
            diff = narrower if _result(narrower, alone) else diff
        diffs[path] = diff
    return diffs


def _alone(patch: _series.Patch, record: vendor.Record, path: str) -> str | None:
    """The file as the patch finds it when only its needs are applied."""
    text = vendor.text_at(record.base, path)
    for need in _needs(patch):
        if path in need.sources:
            diffs = need.sources_for(record.release(patch.series.upstream))
            text = _result(diffs.get(path, ""), text) or text
    return text


def _needs(
    patch: _series.Patch, seen: set[str] | None = None
) -> Iterator[_series.Patch]:
    """Its needs in its own series, whose `series` file may not list them yet."""
    seen = {patch.name} if seen is None else seen
    names = patch.series.names()
    order = {name: index for index, name in enumerate(names)}
    for name in sorted(patch.needs, key=lambda name: order.get(name, len(names))):
        if name not in seen and patch.series.patch_file(name).exists():
            seen.add(name)
            need = store.load(patch.series, name)
            yield from _needs(need, seen)
            yield need


def _others(patch: _series.Patch, path: str, alone: str | None) -> list[str]:
    found = releases.at_hand(patch.series.upstream)
    served = (one for one in found if not _planning.exclusion(patch, one.release))
    return list(
        dict.fromkeys(filter(None, [alone, *(one.read(path) for one in served)]))
    )


def _test_edits(
    old: _series.Patch, commit: vendor.Commit, record: vendor.Record
) -> Diffs:
    """The commit's edits of upstream's tests, and those that the tree did not take."""
    known = placement.edits(old)
    unseen = record.unapplied.get(commit.name, [])
    diffs = {path: diff for path, diff in known.items() if path in unseen}
    for path in commit.paths:
        if not old.series.upstream.owns(path):
            before, after = commit.texts(path)
            if before is None:
                raise ToolError(
                    f"{commit.name} adds {path}. New tests go in upstream_tests/."
                )
            stock = vendor.text_at(record.base, path) or ""
            diffs[path] = hunks.diff(
                path, before, after, [known.get(path, "")], [stock]
            )
    return diffs


def _result(diff: str, text: str | None) -> str | None:
    try:
        return _diffs.apply(diff, text)
    except _diffs.PatchError:
        return None
