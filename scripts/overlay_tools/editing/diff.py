"""Write the commits of overlay/vendor/, and their tests, back to patches/."""

from __future__ import annotations

import argparse
import pathlib

from overlay_tools import ROOT, ToolError
from overlay_tools.editing import revisions, vendor
from overlay_tools.patches import catalogue, store
from torch_onnx_overlay import _diffs, _series

Files = revisions.Files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--check", action="store_true", help="write nothing, and fail on any drift"
    )


def run(args: argparse.Namespace) -> int:
    if args.check:
        return int(save(write=False))
    save()
    for patch in store.patches():
        try:
            store.test_file(patch)
        except ToolError as error:
            print(error)
    return 0


def save(*, write: bool = True) -> bool:
    """Bring patches/ and the catalogue up to date, and return whether they were not."""
    record = vendor.Record.load()
    commits = _commits(record) if record else []
    behind = [c.name for c in commits if record and _is_behind(record, c)]
    drifted = False
    if record:
        # A patch's context is chosen with its needs at hand, so they are written first.
        for series in store.SERIES:
            files = _series_files(series, commits, record)
            for commit in commits:
                if commit.name not in behind and _series_of(commit) is series:
                    drifted |= _update(_files_of(series, commit, record), write=write)
            drifted |= _update(files, write=write)
    others = [
        p
        for p in store.patches()
        if p.name in behind or p.name not in {c.name for c in commits}
    ]
    drifted |= _update(
        {p.series.patch_file(p.name): store.render(p) for p in others}, write=write
    )
    drifted |= _update({catalogue.PAGE: catalogue.render()}, write=write)
    if behind:
        print(f"newer than overlay/vendor (run scripts/sync): {', '.join(behind)}")
    if record and write:
        _note_saved(record, commits, behind)
    return drifted or bool(behind)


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
    found = [s for s in store.SERIES if any(map(s.upstream.owns, commit.paths))]
    if len(found) == 1:
        return found[0]
    folders = ", ".join(series.upstream.folder for series in store.SERIES)
    raise ToolError(f"{commit.name} must change modules under just one of {folders}")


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


def _files_of(
    series: _series.Series, commit: vendor.Commit, record: vendor.Record
) -> Files:
    try:
        return revisions.files(series, commit, record)
    except _diffs.PatchError as error:
        folder = series.backport_folder(commit.name).relative_to(ROOT)
        raise ToolError(
            f"{error}. Delete {folder}, and run scripts/backport."
        ) from error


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
    record.saved, record.merged = vendor.head(), []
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
