"""Carry patches to every release that they serve: sync, merge and diff each in turn."""

from __future__ import annotations

import argparse
from collections.abc import Iterator

from overlay_tools import ToolError
from overlay_tools.editing import diff, sync, vendor
from overlay_tools.patches import store
from overlay_tools.running import releases
from torch_onnx_overlay import _planning, _upstreams


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="a patch or a series (default: all)"
    )
    sync.add_recovery_arguments(parser)


def run(args: argparse.Namespace) -> int:
    record = vendor.Record.load()
    if args.resume:
        record = sync.resume(record)
        diff.save()
        wanted = record.wanted or store.names()
    else:
        sync.refuse_unsaved(record, force=args.force)
        wanted = store.with_needs(*store.expanded(args.names))

    usual = {u: releases.installation(u, None) for u in _upstreams.ALL}
    for found in _releases(wanted):
        if _conflicts(found, wanted):
            print(f"== {found.upstream.distribution} {found.version}")
            sync.build((usual | {found.upstream: found}).values(), wanted, quiet=True)
            diff.save()
    sync.build(usual.values(), wanted, quiet=True)
    left = [c for found in _releases(wanted) for c in _conflicts(found, wanted)]
    if left:
        raise ToolError("\n".join(["these still conflict; run it again:", *left]))
    print("They apply on every release. Now test them there, with scripts/matrix.")
    return 0


def _releases(wanted: list[str]) -> Iterator[releases.Installation]:
    """Newest first, because a backport builds on the one before it."""
    served = {
        (patch.series.upstream, version)
        for patch in map(store.find, wanted)
        for version in store.served_versions(patch)
    }
    for upstream in _upstreams.ALL:
        for version in reversed(upstream.tested):
            if (upstream, version) in served:
                yield releases.installation(upstream, version)


def _conflicts(found: releases.Installation, wanted: list[str]) -> list[str]:
    plan = releases.plan([found])
    return [
        f"{name} on {found.version}: {plan.outcomes[name].reason}"
        for name in plan.named(_planning.State.CONFLICT)
        if name in wanted
    ]
