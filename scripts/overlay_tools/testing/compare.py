"""Run upstream's tests and ours on stock and on overlaid torch, and compare.

Other arguments go to pytest, such as -k, --deselect, or the path of a test.
"""

from __future__ import annotations

import argparse
import concurrent.futures
import pathlib
import sys
from collections.abc import Sequence

from overlay_tools import ROOT, ToolError
from overlay_tools.patches import store
from overlay_tools.running import releases
from overlay_tools.testing import comparison, suites, testruns
from torch_onnx_overlay import _installations, _planning, _series, _upstreams

_State = _planning.State


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--patch",
        metavar="NAME",
        help="prove one patch: its tests fail on stock, and pass with it and its needs",
    )
    parser.add_argument(
        "--overlaid-first",
        action="store_true",
        help="halve the time: run on stock only the tests that fail overlaid",
    )
    parser.add_argument(
        "--slow", action="store_true", help="add the OpInfo and ORT fusion tests"
    )
    parser.add_argument("--jobs", type=int, default=2, help="processes (default: 2)")
    parser.add_argument(
        "--output",
        type=pathlib.Path,
        default=ROOT / "build" / "compare",
        help="the folder for report.md, report.json and the logs",
    )
    parser.set_defaults(passed_on=[])


def run(args: argparse.Namespace) -> int:
    result = compare(
        args.output,
        args.passed_on,
        patch=store.find(args.patch) if args.patch else None,
        with_suites=not args.patch,
        overlaid_first=args.overlaid_first,
        slow=args.slow,
        jobs=args.jobs,
    )
    print(result.summary(), end="\n\n")
    for test in result.tests:
        if test.is_problem or test.verdict == "changed":
            print(f"{test.verdict}: {test.id}\n    {test.detail[:200]}")
    print(f"The reports and logs are in {args.output}")
    return int(not result.ok)


def compare(
    output: pathlib.Path,
    pytest_arguments: Sequence[str] = (),
    *,
    patch: _series.Patch | None = None,
    with_suites: bool = True,
    overlaid_first: bool = False,
    slow: bool = False,
    jobs: int = 2,
) -> comparison.Comparison:
    if patch and overlaid_first:
        raise ToolError("--patch needs the whole stock run; drop --overlaid-first")
    output = output.resolve()
    output.mkdir(parents=True, exist_ok=True)
    for stale in output.glob("report.*"):
        stale.unlink()

    plan = _plan(patch)
    states = plan.states
    applied = [p for p in store.patches() if states[p.name] is _State.APPLIED]
    tested = [
        found
        for upstream, found in plan.installations.items()
        if upstream in suites.UPSTREAMS
        and (not patch or upstream is patch.series.upstream)
    ]
    found, notes = _suites(tested if with_suites else [])
    chosen = [patch] if patch else list(store.patches())
    files = [
        store.test_file(p)
        for p in chosen
        if states[p.name] is not _State.UNSUPPORTED
        and p.series.upstream in plan.installations
    ]
    files += [file for suite in found for file in suite.test_files(slow=slow)]
    tests, options = _selection(files, pytest_arguments)

    roots = [root for suite in found for root in suite.import_roots]
    names = [p.name for p in applied]
    print(f"Running the tests. Their logs grow in {output}", file=sys.stderr)
    with suites.edited(found, applied) as (folder, left_out):
        notes += left_out
        stock = testruns.Run(None, output, roots, options)
        overlaid = testruns.Run(names, output, roots, options, store.test_id(folder))
        if overlaid_first:
            after = overlaid(tests, jobs)
            failed = [id for id, result in after.items() if result.outcome == "failed"]
            before = stock(failed, 1, if_present=True)
        else:
            with concurrent.futures.ThreadPoolExecutor(min(jobs, 2)) as pool:
                before, after = pool.map(
                    lambda run: run(tests, max(1, jobs // 2)), (stock, overlaid)
                )

    changes = {part: p.name for p in applied for part in p.values("Changes-test")}
    judged = comparison.judge(before, after, changes, stock_ran_all=not overlaid_first)
    ok = not any(test.is_problem for test in judged)
    if all(test.verdict == "skipped" for test in judged):
        ok, notes = False, [*notes, "No test ran."]
    elif ok and not overlaid_first:
        idle = [p for p in chosen if p.name in names and _passes_on_stock(p, judged)]
        if not pytest_arguments:
            notes += [
                f"{p.name} can be retired: its tests pass on stock." for p in idle
            ]
        if patch:
            ok = not idle
            notes += _proof(patch, states[patch.name]) if ok else []
    versions = {u.distribution: i.version for u, i in plan.installations.items()}
    result = comparison.Comparison(versions, names, judged, notes, ok)
    result.save(output)
    return result


def _plan(patch: _series.Patch | None) -> _planning.Plan:
    found = filter(None, map(_installations.installed, _upstreams.ALL))
    plan = releases.plan(found, store.with_needs(patch.name) if patch else None)
    plan = plan.compiled(plan.sources)
    for name, outcome in plan.outcomes.items():
        is_chosen = patch is not None and name == patch.name
        if outcome.state is _State.CONFLICT or (
            is_chosen and outcome.state is _State.UNSUPPORTED
        ):
            raise ToolError(f"{name}: {outcome.state.value}, {outcome.reason}")
    return plan


def _suites(
    tested: list[releases.Installation],
) -> tuple[list[suites.Suite], list[str]]:
    found, notes = [], []
    for one in tested:
        name = one.upstream.name
        if (suite := suites.nearest(one.upstream, one.release)) is None:
            notes.append(
                f"{name}'s own tests did not run: see scripts/sync --{name}-tests."
            )
            continue
        found.append(suite)
        if suite.release != one.release:
            notes.append(
                f"The {name} suite is of release {suite.release}, "
                f"but it ran on release {one.release}."
            )
    return found, notes


def _selection(
    files: list[pathlib.Path], arguments: Sequence[str]
) -> tuple[list[str], list[str]]:
    """The tests to run, and pytest's options. A path replaces the default tests."""
    named, options = [], []
    for previous, argument in zip(["", *arguments], arguments, strict=False):
        file, separator, rest = argument.partition("::")
        path = pathlib.Path(file).resolve()
        if path.is_relative_to(store.TESTS) and path.exists():
            argument = store.test_id(path) + separator + rest
            if previous not in ("--deselect", "--ignore"):
                inside = [store.test_id(f) for f in files if path in f.parents]
                named += inside if path.is_dir() else [argument]
                continue
        options.append(argument)
    is_narrowed = len(options) < len(arguments)
    return named if is_narrowed else list(map(store.test_id, files)), options


def _passes_on_stock(patch: _series.Patch, tests: list[comparison.Test]) -> bool:
    prefix = store.test_id(store.test_file(patch))
    verdicts = {test.verdict for test in tests if test.id.startswith(prefix)}
    return patch.trailer("Kind") != "speed" and verdicts - {"skipped"} == {"same-pass"}


def _proof(patch: _series.Patch, state: _planning.State) -> list[str]:
    if state is not _State.APPLIED:
        return [f"{patch.name} can be retired on this release ({state.value})."]
    alone = " and ".join(store.with_needs(patch.name))
    if patch.trailer("Kind") == "speed":
        return [f"The equivalence tests pass with {alone} alone."]
    return [f"Proved: tests fail on stock, and all pass with {alone} alone."]
