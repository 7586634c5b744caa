"""Vendor upstream's modules into overlay/vendor/, with one commit for each patch."""

from __future__ import annotations

import argparse
import re
from collections.abc import Collection

from overlay_tools import ToolError, launch
from overlay_tools.editing import merging, vendor
from overlay_tools.patches import messages, placement, store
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
    parser.add_argument(
        "--only",
        nargs="+",
        metavar="NAME",
        help="stop only for a conflict of these patches, and leave out any other's",
    )
    add_recovery_arguments(parser)


def add_recovery_arguments(parser: argparse.ArgumentParser) -> None:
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
        record = resume(record)
    else:
        refuse_unsaved(record, force=args.force)
        chosen = {
            u: releases.installation(u, vars(args)[u.distribution.replace("-", "_")])
            for u in _upstreams.ALL
        }
        for upstream in [] if args.no_tests else suites.UPSTREAMS:
            _fetch_tests(
                upstream, chosen[upstream], vars(args)[f"{upstream.name}_tests"]
            )
        wanted = args.only and store.with_needs(*store.expanded(args.only))
        record = build(chosen.values(), wanted)

    versions = ", ".join(f"{k} {v}" for k, v in record.versions.items())
    print(f"overlay/vendor holds {versions}, with {len(record.agreed)} patches.")
    if record.saved != vendor.head():
        print("Some were merged. Run scripts/diff to save them for this release.")
    return 0


def build(
    installations: Collection[releases.Installation],
    wanted: list[str] | None,
    *,
    quiet: bool = False,
) -> vendor.Record:
    """Replace the tree by these releases and their tests, and apply the patches."""
    found = filter(None, (suites.nearest(i.upstream, i.release) for i in installations))
    tests = {path: file for suite in found for path, file in suite.editable().items()}
    record = vendor.start(installations, tests)
    record.wanted = wanted
    return _apply_rest(record, quiet=quiet)


def resume(record: vendor.Record | None) -> vendor.Record:
    if record is None or record.stopped_at is None:
        raise ToolError("no conflict is waiting")
    _commit_resolution(record, store.find(record.stopped_at))
    return _apply_rest(record, quiet=True)


def _apply_rest(record: vendor.Record, *, quiet: bool) -> vendor.Record:
    for patch in store.patches():
        if patch.name not in record.states:
            outcome = _apply(record, patch)
            record.save()
            if outcome and outcome.state is not _planning.State.APPLIED and not quiet:
                print(f"{patch.name}: {outcome.state.value}, {outcome.reason}")
    return record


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


def refuse_unsaved(record: vendor.Record | None, *, force: bool) -> None:
    if record is None:
        if vendor.FOLDER.exists() and any(vendor.FOLDER.iterdir()):
            raise ToolError(
                "overlay/vendor was not made by scripts/sync. Move it away."
            )
    elif not force and (vendor.is_dirty() or vendor.head() != record.saved):
        remedy = "Commit them there and run scripts/diff"
        if record.stopped_at:
            remedy = f"Resolve {record.stopped_at} and use --continue"
        raise ToolError(
            f"overlay/vendor has unsaved edits. {remedy}, "
            "or set them aside with --force."
        )


def _apply(record: vendor.Record, patch: _series.Patch) -> _planning.Outcome | None:
    """The patch's outcome, or None if it had to be merged."""
    release = record.release(patch.series.upstream)
    try:
        outcome = _planning.decide(patch, release, vendor.read, vendor.states(record))
    except (_diffs.PatchError, ValueError) as mismatch:
        outcome = _planning.Outcome(_planning.State.CONFLICT, str(mismatch))
        if record.wanted is None or patch.name in record.wanted:
            _merge(record, patch, outcome.reason)
            return None

    record.states[patch.name] = outcome.state.value
    if outcome.state is _planning.State.APPLIED:
        vendor.write(outcome.files)
        vendor.run_git("add", "--", *outcome.files)
        commit = _commit(record, patch)
        if not record.merged:
            record.saved = commit.id
    return outcome


def _merge(record: vendor.Record, patch: _series.Patch, mismatch: str) -> None:
    upstream = patch.series.upstream
    record.stopped_at = patch.name
    record.merged.append(patch.name)
    record.save()
    if not merging.merge(patch, record.release(upstream)):
        version = record.versions[upstream.distribution]
        raise ToolError(
            f"{patch.name} conflicts on {upstream.distribution} {version}: {mismatch}\n"
            "In overlay/vendor, resolve the conflict markers, or apply and delete the "
            f".rej files:\n{vendor.run_git('status', '--short')}"
            "Then run this command again with --continue."
        )
    _commit_resolution(record, patch)
    print(f"{patch.name}: merged")


def _commit_resolution(record: vendor.Record, patch: _series.Patch) -> None:
    vendor.run_git("add", "--all")
    paths = vendor.run_git("diff", "--cached", "--name-only").splitlines()
    marker = re.compile(r"^(<{7}|>{7}) ", re.MULTILINE)
    left = [
        p for p in paths if p.endswith(".rej") or marker.search(vendor.read(p) or "")
    ]
    if left:
        raise ToolError(f"still to resolve: {', '.join(left)}")
    if paths:
        _commit(record, patch)
        record.states[patch.name] = _planning.State.APPLIED.value
    else:
        print(f"{patch.name}: nothing is left of it. Give it Fixed-in or Fault-since.")
        record.states[patch.name] = _planning.State.UPSTREAM.value
    record.stopped_at = None
    record.save()


def _commit(record: vendor.Record, patch: _series.Patch) -> vendor.Commit:
    """Commit what is staged, with those edits of upstream's tests that apply."""
    for path, diff in placement.edits(patch).items():
        try:
            vendor.write(_planning.apply_all({path: diff}, vendor.read))
        except _diffs.PatchError:
            record.unapplied.setdefault(patch.name, []).append(path)
        else:
            vendor.run_git("add", "--", path)
    commit = vendor.commit(messages.Message.parse(patch.message), patch.name)
    record.agreed[patch.name] = [store.digest(patch), commit.fingerprint]
    return commit
