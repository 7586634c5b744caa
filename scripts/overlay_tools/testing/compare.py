"""Run upstream's tests and ours on stock and on overlaid torch, and compare.

Other arguments go to pytest, such as -k, --deselect, or the path of a test.
"""

from __future__ import annotations

import argparse
import concurrent.futures
import dataclasses
import pathlib
import sys
from collections.abc import Sequence

from overlay_tools import ROOT, ToolError
from overlay_tools.patches import store
from overlay_tools.running import releases
from overlay_tools.testing import comparison, operators, suites, testruns
from torch_onnx_overlay import _installations, _planning, _series, _upstreams

_State = _planning.State
_Results = dict[str, testruns.Result]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--patch",
        metavar="NAME",
        help="prove one patch: its tests fail on stock, and pass with it and its needs",
    )
    parser.add_argument(
        "--series",
        choices=[series.upstream.name for series in store.SERIES],
        help="apply and test only this project's patches, and what they need",
    )
    parser.add_argument(
        "--without",
        metavar="NAME",
        help="leave out a patch or a series, and fail only if that is worse than stock",
    )
    parser.add_argument(
        "--no-suites", action="store_true", help="run the patches' own tests only"
    )
    parser.add_argument(
        "--overlaid-first",
        action="store_true",
        help="halve the time: run on stock only the tests that fail overlaid",
    )
    parser.add_argument(
        "--errors",
        action="store_true",
        help="with --overlaid-first, still look for each Error trailer's text on stock",
    )
    parser.add_argument(
        "--slow", action="store_true", help="add all OpInfo tests and other slow ones"
    )
    parser.add_argument(
        "--old-exporter",
        action="store_true",
        help="run only the programs of the suite of dynamo=False, with dynamo=True",
    )
    parser.add_argument("--jobs", type=int, default=2, help="processes (default: 2)")
    parser.add_argument(
        "--output",
        type=pathlib.Path,
        default=ROOT / "build" / "compare",
        help="the folder for report.md, report.json and the logs",
    )
    parser.set_defaults(passed_on=[])


@dataclasses.dataclass(frozen=True)
class Request:
    output: pathlib.Path
    pytest_arguments: Sequence[str] = ()
    patch: _series.Patch | None = None
    series: str | None = None
    without: Sequence[str] = ()
    with_suites: bool = True
    overlaid_first: bool = False
    errors: bool = False
    slow: bool = False
    old_exporter: bool = False
    jobs: int = 2

    @property
    def chosen(self) -> list[_series.Patch]:
        if self.patch:
            return [self.patch]
        return [
            p for p in store.patches() if self.series in (None, p.series.upstream.name)
        ]

    @property
    def is_for_one_project(self) -> bool:
        return bool(self.patch or self.series)

    def is_problem(self, test: comparison.Test) -> bool:
        return test.verdict == "broken" if self.without else test.is_problem


def run(args: argparse.Namespace) -> int:
    if args.patch and (args.overlaid_first or args.series or args.without):
        raise ToolError("--patch goes with no --overlaid-first, --series or --without")
    if args.old_exporter and (args.patch or args.series or args.no_suites):
        raise ToolError("--old-exporter goes with no --patch, --series or --no-suites")
    request = Request(
        args.output.resolve(),
        args.passed_on,
        patch=store.find(args.patch) if args.patch else None,
        series=args.series,
        without=store.expanded([args.without]) if args.without else (),
        with_suites=not (args.patch or args.no_suites),
        overlaid_first=args.overlaid_first,
        errors=args.errors,
        slow=args.slow,
        old_exporter=args.old_exporter,
        jobs=args.jobs,
    )
    result = compare(request)
    print(result.summary(), end="\n\n")
    for test in result.tests:
        if request.is_problem(test) or test.verdict == "changed":
            print(f"{test.verdict}: {test.id}\n    {test.detail[:200]}")
    print(f"The reports and logs are in {args.output}")
    return int(not result.ok)


def compare(request: Request) -> comparison.Comparison:
    request.output.mkdir(parents=True, exist_ok=True)
    for stale in request.output.glob("report.*"):
        stale.unlink()
    plan = _plan(request)
    applied = list(map(store.find, plan.named(_State.APPLIED)))
    proved = [p for p in request.chosen if plan.states[p.name] is _State.APPLIED]
    is_narrowed = request.old_exporter or bool(request.pytest_arguments)
    is_stock_whole = not request.overlaid_first and not is_narrowed
    claiming = []
    if is_stock_whole or (request.errors and not is_narrowed):
        claiming = [p for p in proved if p.values("Error") and _is_at_home(p, plan)]
    before, after, notes = _results(request, plan, applied, claiming)

    changes = {part: p.name for p in applied for part in p.values("Changes-test")}
    judged = comparison.judge(
        before, after, changes, stock_ran_all=not request.overlaid_first
    )
    unseen = [note for patch in claiming for note in _unseen_errors(patch, before)]
    notes += unseen
    ok = not any(map(request.is_problem, judged))
    if all(test.verdict == "skipped" for test in judged):
        ok, notes = False, [*notes, "No test ran."]
    elif ok and not request.overlaid_first:
        idle = [patch for patch in proved if _passes_on_stock(patch, judged)]
        if is_stock_whole:
            notes += [
                f"{p.name} can be retired: its tests pass on stock." for p in idle
            ]
        if patch := request.patch:
            ok = not idle
            notes += _proof(patch, plan.states[patch.name]) if ok else []
    versions = {u.distribution: i.version for u, i in plan.installations.items()}
    names = [patch.name for patch in applied]
    result = comparison.Comparison(versions, names, judged, notes, ok and not unseen)
    result.save(request.output)
    return result


def _results(
    request: Request,
    plan: _planning.Plan,
    applied: list[_series.Patch],
    claiming: list[_series.Patch],
) -> tuple[_Results, _Results, list[str]]:
    """The stock results, the overlaid ones, and notes on the suites."""
    chosen = [p for p in request.chosen if p.series.upstream in plan.installations]
    projects = {patch.series.upstream for patch in chosen}
    tested = [
        found
        for upstream, found in plan.installations.items()
        if request.with_suites
        and upstream in suites.UPSTREAMS
        and (upstream in projects or not request.is_for_one_project)
    ]
    found, notes = _suites(tested)
    files = [
        store.test_file(p)
        for p in chosen
        if plan.states[p.name] is not _State.UNSUPPORTED
    ]
    touched = operators.touched(plan) if request.is_for_one_project else set()
    for suite in found:
        files += suite.test_files(slow=request.slow, changed=plan.sources)
        files += suite.operator_tests if touched and not request.slow else []
    if request.old_exporter:
        files = suites.old_exporter_files(found)
    tests, options = _selection(files, request.pytest_arguments)
    if touched and not request.slow:
        options.append(f"--operators={','.join(sorted(touched))}")

    output, jobs = request.output, request.jobs
    roots = [root for suite in found for root in suite.import_roots]
    names = [patch.name for patch in applied]
    print(f"Running the tests. Their logs grow in {output}", file=sys.stderr)
    with suites.edited(found, applied) as (folder, left_out):
        stock = testruns.Run(None, output, roots, options)
        overlaid = testruns.Run(names, output, roots, options, store.test_id(folder))
        if request.overlaid_first:
            after = overlaid(tests, jobs)
            claimed = tuple(map(_test_id, claiming))
            again = [
                id
                for id, result in after.items()
                if result.outcome == "failed" or id.startswith(claimed)
            ]
            before = stock(again, jobs if claiming else 1, if_present=True)
        else:
            with concurrent.futures.ThreadPoolExecutor(min(jobs, 2)) as pool:
                before, after = pool.map(
                    lambda run: run(tests, max(1, jobs // 2)), (stock, overlaid)
                )
    return before, after, notes + left_out


def _test_id(patch: _series.Patch) -> str:
    return store.test_id(store.test_file(patch))


def _is_at_home(patch: _series.Patch, plan: _planning.Plan) -> bool:
    """Whether these are the releases that its errors are quoted from."""
    own, torch = (
        plan.installations[u] for u in (patch.series.upstream, _upstreams.PYTORCH)
    )
    newest = _installations.release_of(torch.upstream, torch.upstream.stable)
    return own.release == store.home_release(patch) and (
        own is torch or torch.release == newest
    )


def _unseen_errors(patch: _series.Patch, stock: _Results) -> list[str]:
    prefix = _test_id(patch)
    texts = [result.text for id, result in stock.items() if id.startswith(prefix)]
    return [
        f"{patch.name}: no stock failure of its tests shows its Error: {error}"
        for error in patch.values("Error")
        if not any(" ".join(error.split()) in text for text in texts)
    ]


def _plan(request: Request) -> _planning.Plan:
    patch, names = request.patch, (p.name for p in request.chosen)
    kept = set(store.with_needs(*names)) - set(request.without)
    plan = releases.plan(releases.installed(), kept)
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
    prefix = _test_id(patch)
    verdicts = {test.verdict for test in tests if test.id.startswith(prefix)}
    return patch.trailer("Kind") != "speed" and verdicts - {"skipped"} == {"same-pass"}


def _proof(patch: _series.Patch, state: _planning.State) -> list[str]:
    if state is not _State.APPLIED:
        return [f"{patch.name} can be retired on this release ({state.value})."]
    alone = " and ".join(store.with_needs(patch.name))
    if patch.trailer("Kind") == "speed":
        return [f"The equivalence tests pass with {alone} alone."]
    return [f"Proved: tests fail on stock, and all pass with {alone} alone."]
