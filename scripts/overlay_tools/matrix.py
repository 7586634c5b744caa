"""Check the patches on every supported release of torch and of onnxscript."""

from __future__ import annotations

import argparse
import collections
import pathlib
import subprocess
import sys

from overlay_tools import ROOT, comparison, environments, markdown, releases, store
from torch_onnx_overlay import _planning, _series

_RESULTS = ROOT / "build" / "matrix"
_STATES = [s for s in _planning.State if s is not _planning.State.SKIPPED]
_TEST_COLUMNS = ["our tests passed", "upstream's passed", "broken"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "releases",
        nargs="*",
        metavar="RELEASE",
        help="such as 2.9 or 0.7.1 (default: all)",
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--quick",
        action="store_true",
        help="only check that each patch applies and compiles, in the series and alone",
    )
    mode.add_argument(
        "--docs",
        action="store_true",
        help="run no test, and write the last results to docs/supported-versions.md",
    )
    parser.set_defaults(passed_on=[])


def run(args: argparse.Namespace) -> int:
    rows, failed = [], False
    for series, release in _cells(args.releases):
        label = f"{series.upstream.distribution} {release}"
        counts, conflicts = _check(series, release)
        for conflict in conflicts:
            print(f"{label}: {conflict}")
        failed |= bool(conflicts)
        row: list[object] = [label, *(counts[state] for state in _STATES)]
        if not args.quick:
            folder = _results_folder(series, release)
            if (
                not args.docs
                and not conflicts
                and not _is_repeat(series, release, args)
            ):
                failed |= not _test(series, release, folder, args.passed_on)
            row += _test_cells(folder)
        rows.append(row)

    header = ["release", *(state.value for state in _STATES)]
    table = markdown.table(header + ([] if args.quick else _TEST_COLUMNS), rows)
    print(table)
    if args.docs:
        markdown.replace_generated(ROOT / "docs" / "supported-versions.md", table)
    return int(failed)


def _cells(wanted: list[str]) -> list[tuple[_series.Series, str]]:
    pytorch, onnxscript = store.SERIES
    if wanted:
        return [(onnxscript if r.startswith("0.") else pytorch, r) for r in wanted]
    return [(series, r) for series in store.SERIES for r in series.upstream.tested]


def _check(
    series: _series.Series, release: str
) -> tuple[collections.Counter[_planning.State], list[str]]:
    found = releases.installation(series.upstream, release)
    plan = releases.plan(series, found)
    conflicts = [
        f"{name}: {plan.outcomes[name].reason}"
        for name in plan.named(_planning.State.CONFLICT)
    ]
    for name in plan.named(_planning.State.APPLIED):
        only = store.with_needs(store.load(series, name))
        alone = releases.plan(series, found, only).outcomes[name]
        if alone.state is not _planning.State.APPLIED:
            conflicts.append(f"{name}, with only its needs: {alone.reason}")
    return collections.Counter(plan.states.values()), conflicts


def _pair(series: _series.Series, release: str) -> dict[str, str]:
    """A release is tested beside the other project's newest."""
    return environments.NEWEST | {series.upstream.distribution: release}


def _is_repeat(series: _series.Series, release: str, args: argparse.Namespace) -> bool:
    """The newest onnxscript has run already, beside the newest torch."""
    is_newest = _pair(series, release) == environments.NEWEST
    return is_newest and series is not store.SERIES[0] and not args.releases


def _results_folder(series: _series.Series, release: str) -> pathlib.Path:
    return _RESULTS / "-".join(k + v for k, v in _pair(series, release).items())


def _test(
    series: _series.Series, release: str, folder: pathlib.Path, options: list[str]
) -> bool:
    pair = [f"--{name}={value}" for name, value in _pair(series, release).items()]
    script = [sys.executable, str(ROOT / "scripts" / "compare"), *pair]
    return not subprocess.call(
        [*script, "--overlaid-first", f"--output={folder}", *options]
    )


def _test_cells(folder: pathlib.Path) -> list[object]:
    if not (folder / "report.json").exists():
        return ["not run"] * len(_TEST_COLUMNS)
    tests = comparison.Comparison.load(folder).tests
    ran = [test for test in tests if test.verdict != "skipped"]
    cells: list[object] = []
    for ours in (True, False):
        group = [t.overlaid for t in ran if (t.group == comparison.OURS) == ours]
        cells.append(f"{group.count('passed')} of {len(group)}")
    return [*cells, sum(test.verdict == "broken" for test in tests)]
