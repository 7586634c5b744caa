"""Write the commits of overlay/vendor/, and their tests, back to patches/."""

from __future__ import annotations

import argparse
import dataclasses
import pathlib

from packaging.version import Version

from overlay_tools import ROOT, ToolError
from overlay_tools.editing import vendor
from overlay_tools.patches import catalogue, messages, store
from torch_onnx_overlay import _series

# The text that each file should have. None means that it should not exist.
Files = dict[pathlib.Path, "str | None"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--check", action="store_true", help="write nothing, and fail on any drift"
    )


def run(args: argparse.Namespace) -> int:
    files: Files = {
        p.series.patch_file(p.name): store.render(p) for p in store.patches()
    }
    record = vendor.Record.load()
    commits = _commits(record) if record else []
    behind = [c.name for c in commits if record and _is_behind(record, c)]
    if record:
        for commit in commits:
            if commit.name not in behind:
                files |= _files_of(commit, record)
        for series in store.SERIES:
            files |= _series_files(series, commits, record)

    drifted = _update(files, write=not args.check)
    drifted |= _update({catalogue.PAGE: catalogue.render()}, write=not args.check)
    if behind:
        print(f"newer than overlay/vendor (run scripts/sync): {', '.join(behind)}")
    if args.check:
        return int(drifted or bool(behind))

    if record:
        _note_saved(record, commits, behind)
    for patch in store.patches():
        if not (test := store.test_file(patch)).exists():
            print(f"{patch.name} has no test yet. Write {test.relative_to(ROOT)}")
    return 0


def _commits(record: vendor.Record) -> list[vendor.Commit]:
    if record.stopped_at:
        raise ToolError(
            f"resolve {record.stopped_at}, then run scripts/sync --continue"
        )
    if vendor.run_git.attempt("symbolic-ref", "HEAD") is None:
        raise ToolError(
            "overlay/vendor is on no branch. Finish the rebase there first."
        )
    if vendor.is_dirty():
        raise ToolError(
            "overlay/vendor has uncommitted edits. Commit them there first."
        )
    commits = vendor.commits(record)
    names = [commit.name for commit in commits]
    for commit in commits:
        if commit.message.subject.startswith(("fixup!", "squash!", "amend!")):
            raise ToolError(
                "first run: git -C overlay/vendor rebase -i --autosquash stock"
            )
        if not commit.name or names.count(commit.name) > 1:
            raise ToolError(
                f"{commit.message.subject!r} needs a Name trailer of its own"
            )
    return commits


def _series_of(commit: vendor.Commit) -> _series.Series:
    for series in store.SERIES:
        if commit.paths and all(map(series.upstream.owns, commit.paths)):
            return series
    folders = ", ".join(series.upstream.folder for series in store.SERIES)
    raise ToolError(f"{commit.name} must change Python files under one of {folders}")


def _is_behind(record: vendor.Record, commit: vendor.Commit) -> bool:
    """Whether the patch changed in patches/ after the sync, as by a `git pull`."""
    series = _series_of(commit)
    exists = series.patch_file(commit.name).exists()
    now = store.digest(store.load(series, commit.name)) if exists else None
    digest, fingerprint = record.agreed.get(commit.name, (None, None))
    if now != digest and fingerprint != commit.fingerprint:
        raise ToolError(
            f"{commit.name} changed both in patches/ and in overlay/vendor. Run "
            "scripts/sync --force, and take your edit from the branch `backup` there."
        )
    return now != digest


def _files_of(commit: vendor.Commit, record: vendor.Record) -> Files:
    series = _series_of(commit)
    file, release = series.patch_file(commit.name), record.release(series.upstream)
    new = _series.Patch(series, commit.name, commit.message.head, {})
    if not file.exists():
        return {file: store.render(_with_diffs(new, commit, {}))}

    old = store.load(series, commit.name)
    if messages.Message.parse(old.message) == commit.message:
        new = dataclasses.replace(new, message=old.message)
    new = dataclasses.replace(new, diffs=old.sources)
    served = old.sources_for(release)
    if _with_diffs(new, commit, served).diffs == served:
        return {file: store.render(new)}

    edited = _with_diffs(new, commit, old.sources)
    if release < store.home_release(new):
        backport = series.backport_folder(new.name) / f"{release}.patch"
        is_shadowed = any(newer > release for newer in old.backports())
        is_needed = edited.diffs != old.sources or is_shadowed
        text = store.render_backport(new, edited.diffs) if is_needed else None
        return {file: store.render(new), backport: text}
    return {file: store.render(edited)} | _older_releases(old, edited, release)


def _with_diffs(
    patch: _series.Patch, commit: vendor.Commit, known: dict[str, str]
) -> _series.Patch:
    """A known diff that still holds keeps its bytes, though its lines have moved."""
    diffs = {
        path: known[path]
        if commit.is_made_by(path, known.get(path))
        else commit.diff(path)
        for path in commit.paths
    }
    return dataclasses.replace(patch, diffs=diffs)


def _older_releases(old: _series.Patch, new: _series.Patch, release: Version) -> Files:
    """On a move past the tested releases, those keep the diffs that they had."""
    home = store.home_release(old)
    if release > home:
        folder = old.series.backport_folder(old.name)
        return {
            folder / f"{older}.patch": store.render_backport(
                new, old.sources_for(older)
            )
            for older in {home, *old.backports()}
        }
    changed = {p for p, diff in new.sources.items() if diff != old.sources.get(p)}
    for older in old.backports():
        served = old.sources_for(older)
        if stale := [p for p in changed if served.get(p) != old.sources.get(p)]:
            print(f"{old.name}: edit the {older} backport too. It replaces {stale[0]}")
    return {}


def _series_files(
    series: _series.Series, commits: list[vendor.Commit], record: vendor.Record
) -> Files:
    """Follow the commits' order. A patch that is not vendored keeps its place."""
    files: Files = {}
    before, vendored = (
        series.names(),
        [c.name for c in commits if _series_of(c) is series],
    )
    # A name that patches/ has lost since the sync stays lost.
    after = [name for name in vendored if name in before or name not in record.agreed]
    position = 0
    for name in before:
        if name in after:
            position = after.index(name) + 1
        elif name in record.agreed:  # Its commit was dropped.
            backports = store.load(series, name).backports().values()
            files |= dict.fromkeys([series.patch_file(name), *backports])
        else:
            after.insert(position, name)
            position += 1
    if after != before:
        files[series.file] = "".join(f"{name}.patch\n" for name in after)
    return files


def _note_saved(
    record: vendor.Record, commits: list[vendor.Commit], behind: list[str]
) -> None:
    record.agreed = {name: record.agreed[name] for name in behind}
    for commit in commits:
        if commit.name not in behind:
            digest = store.digest(store.load(_series_of(commit), commit.name))
            record.agreed[commit.name] = [digest, commit.fingerprint]
            vendor.remember(commit, digest)
    record.saved = vendor.head()
    record.save()


def _read(file: pathlib.Path) -> str | None:
    return file.read_text(encoding="utf-8") if file.exists() else None


def _update(files: Files, *, write: bool) -> bool:
    """Name each file that differs, and return whether any does."""
    changes = {file: text for file, text in files.items() if text != _read(file)}
    for file, text in changes.items():
        verb = "out of date" if not write else "removed" if text is None else "wrote"
        print(f"{verb}: {file.relative_to(ROOT)}")
        if write and text is None:
            file.unlink()
        elif write and text is not None:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8", newline="\n")
    return bool(changes)
