"""The `status` command."""

from __future__ import annotations

import argparse
import importlib.metadata
import json
import platform
import sys

from torch_onnx_overlay import _planning, _settings, _upstreams


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> int:
    versions: dict[str, str | None] = {
        "torch-onnx-overlay": importlib.metadata.version("torch-onnx-overlay"),
        "python": platform.python_version(),
    }
    plan = _planning.Plan.of_installed()
    for upstream in _upstreams.ALL:
        found = plan.installations.get(upstream)
        versions[upstream.distribution] = found.version if found else None
    patches = [
        {
            "name": name,
            "upstream": plan.series_of[name].upstream.name,
            "state": outcome.state.value,
            "reason": outcome.reason,
        }
        for name, outcome in _outcomes(plan).items()
    ]
    notes = plan.untested_notes() + plan.unknown_names_notes()

    if args.json:
        report = {
            "enabled": _settings.enabled(),
            "versions": versions,
            "patches": patches,
        }
        print(json.dumps(report, indent=2))
    else:
        print(", ".join(f"{k} {v or 'not installed'}" for k, v in versions.items()))
        width = max((len(patch["name"]) for patch in patches), default=0)
        for patch in patches:
            row = "{name:{width}}  {upstream:11}  {state:11}  {reason}"
            print(row.format(width=width, **patch))
    for note in notes:
        print(note, file=sys.stderr)
    return int(any(patch["state"] == _planning.State.CONFLICT for patch in patches))


def _outcomes(plan: _planning.Plan) -> dict[str, _planning.Outcome]:
    if _settings.enabled():
        return plan.compiled(plan.sources).outcomes
    off = _planning.Outcome(_planning.State.SKIPPED, "TORCH_ONNX_OVERLAY turns it off")
    return dict.fromkeys(plan.outcomes, off)
