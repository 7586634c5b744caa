"""Check the patches on every supported release of each project that has some."""

from __future__ import annotations

import argparse
import collections
import dataclasses
import pathlib
import re
import subprocess
import sys
from collections.abc import Iterator

from overlay_tools import ROOT, markdown
from overlay_tools.patches import store
from overlay_tools.running import environments, releases
from overlay_tools.testing import comparison
from torch_onnx_overlay import _planning, _series, _upstreams

_State = _planning.State
_RESULTS = ROOT / "build" / "matrix"
_STATES = [state for state in _State if state is not _State.SKIPPED]
_TEST_COLUMNS = ["our tests passed", "upstream's passed", "broken"]
# The oldest ONNX Runtime that must run what the patches produce.
_RUNTIME_FLOOR = "1.23.0"


@dataclasses.dataclass(frozen=True)
class _Row:
    """One release, beside the newest stable release of everything else."""

    distribution: str
    version: str
    # Options for scripts/compare, if other releases are chosen too.
    options: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return f"{self.distribution} {self.version}" + ", its pins" * bool(self.options)

    @property
    def series(self) -> _series.Series | None:
        found = (
            s for s in store.SERIES if s.upstream.distribution == self.distribution
        )
        return next(found, None)

    @property
    def tested_as(self) -> _Row:
        """The row whose tests stand for this one's."""
        torch = _upstreams.PYTORCH
        upstream = self.series and self.series.upstream
        # Each torch brings its own torchvision, so that has no runs of its own.
        if upstream and self.version == upstream.stable:
            return _Row(torch.distribution, torch.stable)
        if upstream is _upstreams.TORCHVISION and self.version in upstream.tested:
            return _Row(
                torch.distribution, torch.tested[upstream.tested.index(self.version)]
            )
        return self

    @property
    def results(self) -> pathlib.Path:
        return _RESULTS / re.sub(r"[, ]+", "-", self.label)


# The newest source of onnxscript, with the versions that its noxfile.py pins.
_PINS = _Row(
    "onnxscript",
    _upstreams.ONNXSCRIPT.tested[-1],
    (
        "--series=onnxscript",
        "--torch=2.7.1",
        "--onnx=1.18",
        "--onnx-ir=0.1.16",
        "--onnxruntime=1.23",
    ),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "releases",
        nargs="*",
        metavar="RELEASE",
        help="such as 2.9, 0.7.3.dev20261007, onnx-ir=1.1, onnxruntime=1.23, or "
        "`pins` for the versions that onnxscript's CI pins (default: all)",
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--quick",
        action="store_true",
        help="only check that each patch applies and compiles: in the series, alone, "
        "and with any other left out",
    )
    mode.add_argument(
        "--docs",
        action="store_true",
        help="run no test, and write the last results to docs/supported-versions.md",
    )
    parser.set_defaults(passed_on=[])


def run(args: argparse.Namespace) -> int:
    table, failed = [], False
    done: set[_Row] = set()
    for row in list(map(_parse, args.releases)) or _all_rows():
        if args.quick and (row.series is None or row.options):
            continue
        cells, conflicts = _check(row)
        for conflict in conflicts:
            print(f"{row.label}: {conflict}")
        failed |= bool(conflicts)
        if not args.quick:
            if not args.docs and not conflicts and row.tested_as not in done:
                done.add(row.tested_as)
                failed |= not _test(row.tested_as, args.passed_on)
            cells += _test_cells(row.tested_as.results)
        table.append([row.label, *cells])

    header = ["release", *(state.value for state in _STATES)]
    text = markdown.table(header + ([] if args.quick else _TEST_COLUMNS), table)
    print(text)
    if args.docs:
        markdown.replace_generated(ROOT / "docs" / "supported-versions.md", text)
    return int(failed)


def _all_rows() -> list[_Row]:
    patched = [series.upstream for series in store.SERIES if series.names()]
    patched.sort(key=lambda upstream: upstream is not _upstreams.PYTORCH)
    rows = [_Row(u.distribution, version) for u in patched for version in u.tested]
    return [*rows, _PINS, _Row("onnxruntime", _RUNTIME_FLOOR)]


def _parse(text: str) -> _Row:
    if text == "pins":
        return _PINS
    name, _, release = text.rpartition("=")
    name = name or ("onnxscript" if release.startswith("0.") else "torch")
    return _Row(name, environments.version(name, release))


def _check(row: _Row) -> tuple[list[object], list[str]]:
    """The count of each state, and the conflicts."""
    if (series := row.series) is None:
        return [""] * len(_STATES), []
    found = [releases.installation(series.upstream, row.version)]
    plan = releases.plan(found)
    plan = plan.compiled(plan.sources)
    conflicts = [f"{n}: {plan.outcomes[n].reason}" for n in plan.named(_State.CONFLICT)]
    conflicts += _entanglements(plan)
    counts = collections.Counter(plan.states[name] for name in series.names())
    return [counts[state] for state in _STATES], conflicts


def _entanglements(plan: _planning.Plan) -> Iterator[str]:
    """Each patch must apply with only its needs, and with any other left out."""
    found, applied = plan.installations.values(), plan.named(_State.APPLIED)
    needs = {name: store.with_needs(name) for name in applied}
    for index, name in enumerate(applied):
        alone = releases.plan(found, needs[name]).outcomes[name]
        if alone.state is not _State.APPLIED:
            yield f"{name}, with only its needs: {alone.reason}"
        files = plan.outcomes[name].files.keys()
        later = [
            n for n in applied[index + 1 :] if files & plan.outcomes[n].files.keys()
        ]
        if later:
            rest = releases.plan(found, plan.states.keys() - {name})
            for other in later:
                if rest.states[other] is _State.CONFLICT:
                    yield f"{other}, without {name}: {rest.outcomes[other].reason}"


def _test(row: _Row, options: list[str]) -> bool:
    script = [sys.executable, str(ROOT / "scripts" / "compare")]
    choice = [f"--{row.distribution}={row.version}", f"--output={row.results}"]
    return not subprocess.call(
        [*script, *choice, *row.options, "--overlaid-first", *options]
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
