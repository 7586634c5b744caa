"""Vendor upstream's modules into overlay/vendor/, with one commit for each patch."""

from __future__ import annotations

import argparse

from overlay_tools import ToolError, launch
from overlay_tools.editing import vendor
from overlay_tools.patches import messages, store
from overlay_tools.running import releases
from overlay_tools.testing import suites
from torch_onnx_overlay import _diffs, _planning, _series, _upstreams


def add_arguments(parser: argparse.ArgumentParser) -> None:
    launch.add_release_arguments(parser, (u.distribution for u in _upstreams.ALL))
    for upstream in suites.UPSTREAMS:
        parser.add_argument(
            f"--{upstream.name}-tests",
            dest=f"{upstream.name}_tests",
            metavar="SOURCE",
            help="where upstream's tests come from: a checkout, a git URL, "
            f"{suites.CONDA} or none "
            f"(default: the last source, or {upstream.repository})",
        )
    parser.add_argument("--no-tests", action="store_true", help="fetch no tests")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--continue",
        dest="resume",
        action="store_true",
        help="go on after you have resolved a conflict",
    )
    mode.add_argument(
        "--force",
        action="store_true",
        help="replace unsaved edits, which go to the branch `backup`",
    )


def run(args: argparse.Namespace) -> int:
    record = vendor.Record.load()
    if args.resume:
        if record is None or record.stopped_at is None:
            raise ToolError("no conflict is waiting")
        _commit_resolution(record, store.find(record.stopped_at))
    else:
        _refuse_unsaved(record, force=args.force)
        chosen = {
            u: releases.installation(u, vars(args)[u.distribution.replace("-", "_")])
            for u in _upstreams.ALL
        }
        if not args.no_tests:
            for upstream in suites.UPSTREAMS:
                _fetch_tests(
                    upstream, chosen[upstream], vars(args)[f"{upstream.name}_tests"]
                )
        record = vendor.start(chosen.values())
    for patch in store.patches():
        if patch.name not in record.states:
            _apply(record, patch)
            record.save()

    versions = ", ".join(f"{k} {v}" for k, v in record.versions.items())
    print(f"overlay/vendor holds {versions}, with {len(record.agreed)} patches.")
    if record.saved != vendor.head():
        print("Some were merged. Run scripts/diff to save them for this release.")
    return 0


def _fetch_tests(
    upstream: _upstreams.Upstream, found: releases.Installation, source: str | None
) -> None:
    if source == "none":
        return
    try:
        suite = suites.update(upstream, found, source)
    except ToolError as error:
        if source is not None:
            raise
        # Editing works offline, and scripts/compare says which suites it lacks.
        print(f"No tests for {upstream.name}: {str(error).splitlines()[0]}")
        print(f"Name another source with --{upstream.name}-tests.")
    else:
        print(f"upstream_tests/suites holds {upstream.name} {suite.release}'s tests.")


def _refuse_unsaved(record: vendor.Record | None, *, force: bool) -> None:
    if record is None:
        if vendor.FOLDER.exists() and any(vendor.FOLDER.iterdir()):
            raise ToolError(
                "overlay/vendor was not made by scripts/sync. Move it away."
            )
    elif not force and (vendor.is_dirty() or vendor.head() != record.saved):
        remedy = "Commit them there and run scripts/diff"
        if record.stopped_at:
            remedy = f"Resolve {record.stopped_at} and run scripts/sync --continue"
        raise ToolError(
            f"overlay/vendor has unsaved edits. {remedy}, "
            "or set them aside with --force."
        )


def _apply(record: vendor.Record, patch: _series.Patch) -> None:
    release = record.release(patch.series.upstream)
    try:
        outcome = _planning.decide(patch, release, vendor.read, vendor.states(record))
    except (_diffs.PatchError, ValueError) as mismatch:
        record.stopped_at = patch.name
        record.save()
        if not _merge(patch, patch.sources_for(release)):
            raise ToolError(
                f"{patch.name} conflicts: {mismatch}\nIn overlay/vendor, resolve the "
                "conflict markers, or apply and delete the .rej files:\n"
                + vendor.run_git("status", "--short")
                + "Then run scripts/sync --continue."
            ) from mismatch
        _commit_resolution(record, patch)
        print(f"{patch.name}: merged")
        return

    record.states[patch.name] = outcome.state.value
    if outcome.state is not _planning.State.APPLIED:
        print(f"{patch.name}: {outcome.state.value}, {outcome.reason}")
        return
    was_saved = record.saved == vendor.head()
    vendor.write(outcome.files)
    vendor.remember(_commit(record, patch), store.digest(patch))
    if was_saved:
        record.saved = vendor.head()


def _merge(patch: _series.Patch, diffs: dict[str, str]) -> bool:
    """Apply what can be. A three-way merge needs a tree where it once matched."""
    if commit := vendor.remembered(patch.name, store.digest(patch)):
        return vendor.run_git.attempt("cherry-pick", "--no-commit", commit) is not None
    for path, diff in diffs.items():
        vendor.run_git.attempt("apply", "--reject", stdin=diff)
        if vendor.read(path) is None:
            vendor.write({f"{path}.rej": diff})
    return False


def _commit_resolution(record: vendor.Record, patch: _series.Patch) -> None:
    left = [str(f.relative_to(vendor.FOLDER)) for f in vendor.FOLDER.rglob("*.rej")]
    marked = vendor.run_git.attempt("grep", "-l", "--untracked", "-E", "^(<{7}|>{7}) ")
    if left := left + (marked or "").splitlines():
        raise ToolError(f"still to resolve: {', '.join(left)}")
    vendor.run_git("add", "--all")
    if vendor.is_dirty():
        _commit(record, patch)
        record.states[patch.name] = _planning.State.APPLIED.value
    else:
        print(f"{patch.name}: nothing is left of it. It may want a Fixed-in trailer.")
        record.states[patch.name] = _planning.State.UPSTREAM.value
    record.stopped_at = None
    record.save()


def _commit(record: vendor.Record, patch: _series.Patch) -> vendor.Commit:
    commit = vendor.commit(messages.Message.parse(patch.message), patch.name)
    record.agreed[patch.name] = [store.digest(patch), commit.fingerprint]
    return commit
