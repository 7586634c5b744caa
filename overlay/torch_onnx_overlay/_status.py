"""The `status` command."""

from __future__ import annotations

import argparse
import importlib.metadata
import json
import platform
import sys

from torch_onnx_overlay import _hook, _planning, _series, _upstreams


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> int:
    versions: dict[str, str | None] = {
        "torch-onnx-overlay": importlib.metadata.version("torch-onnx-overlay"),
        "python": platform.python_version(),
    }
    patches, notes = [], []
    for upstream in _upstreams.ALL:
        plan = _planning.Plan.of_installed(upstream)
        version = plan.installation.version if plan else None
        versions[upstream.distribution] = version
        if version and (note := upstream.untested_note(version)):
            notes.append(note)
        patches += [
            {
                "name": name,
                "upstream": upstream.name,
                "state": outcome.state.value,
                "reason": outcome.reason,
            }
            for name, outcome in _outcomes(upstream, plan).items()
        ]
    if names := _planning.unknown_skipped_names():
        notes.append(f"TORCH_ONNX_OVERLAY_SKIP names no patch: {', '.join(names)}")

    if args.json:
        report = {"enabled": _hook.enabled(), "versions": versions, "patches": patches}
        print(json.dumps(report, indent=2))
    else:
        print(", ".join(f"{k} {v or 'not installed'}" for k, v in versions.items()))
        width = max((len(patch["name"]) for patch in patches), default=0)
        for patch in patches:
            row = "{name:{width}}  {upstream:10}  {state:11}  {reason}"
            print(row.format(width=width, **patch))
    for note in notes:
        print(note, file=sys.stderr)
    return int(any(patch["state"] == _planning.State.CONFLICT for patch in patches))


def _outcomes(
    upstream: _upstreams.Upstream, plan: _planning.Plan | None
) -> dict[str, _planning.Outcome]:
    if not _hook.enabled():
        state, reason = _planning.State.SKIPPED, "TORCH_ONNX_OVERLAY turns it off"
    elif plan is None:
        state = _planning.State.NOT_NEEDED
        reason = f"{upstream.distribution} is not installed"
    else:
        return plan.compiled(plan.sources).outcomes
    names = _series.Series(upstream).names()
    return dict.fromkeys(names, _planning.Outcome(state, reason))
