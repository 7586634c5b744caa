"""Time exports: stock, overlaid and with dynamo=False, each in a new process."""

from __future__ import annotations

import argparse
import dataclasses
import importlib.metadata
import json
import os
import pathlib
import platform
import sys
import tempfile

from overlay_tools import ROOT, ToolError, markdown
from overlay_tools.bench import overhead, report, trials
from overlay_tools.bench.trials import Measurement, Trial
from overlay_tools.running import children, environments

_PAGE = ROOT / "docs" / "measurements.md"
_CHART = "export-time.svg"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "models",
        nargs="*",
        metavar="MODEL",
        help="tiny, a model of torchvision, or one of repro/models/full_size.py with "
        "an optional number of layers, as in llama-8 (default: all that the docs show)",
    )
    add(
        "--mode",
        action="append",
        choices=trials.MODES,
        help="run only this mode; may be repeated",
    )
    add("--named-dims", action="store_true", help="give MODEL's axes as Dim objects")
    add("--without", metavar="PATCH,PATCH", help="leave these out of the overlay")
    add(
        "--repeats",
        type=int,
        default=1,
        metavar="N",
        help="keep the fastest of N processes (default: 1)",
    )
    add("--overhead", action="store_true", help="time the import hook, and no export")
    add("--docs", action="store_true", help=f"write the results to docs/{_PAGE.name}")


def run(args: argparse.Namespace) -> int:
    if args.repeats < 1:
        raise ToolError("--repeats must be at least 1")
    if args.overhead:
        print(_overhead(args.repeats))
        return 0
    if args.docs and (args.models or args.mode or args.without):
        raise ToolError("--docs needs the whole run: no MODEL, --mode or --without")
    if args.named_dims and not args.models:
        raise ToolError("--named-dims needs a MODEL")
    chosen = [
        Trial(model, mode, args.named_dims and mode != trials.LEGACY)
        for model in args.models
        for mode in trials.MODES
    ]
    planned = [t for t in chosen or report.PLAN if t.mode in (args.mode or [t.mode])]
    results = {}
    for number, trial in enumerate(planned, 1):
        print(f"[{number}/{len(planned)}] {trial.model}, {trial.mode}", file=sys.stderr)
        try:
            runs = [_measure(trial, args.without) for _ in range(args.repeats)]
        except ToolError as error:
            print(error, file=sys.stderr)
        else:
            results[trial] = min(runs, key=lambda found: found.export)

    text = f"{_machine()}\n\n{report.text(results)}"
    print(text)
    if args.docs:
        report.chart(results, _PAGE.with_name(_CHART))
        image = f"![Export time against the number of layers]({_CHART})"
        markdown.replace_generated(_PAGE, f"{image}\n\n{text}")
    return int(results.keys() != set(planned))


def _measure(trial: Trial, without: str | None) -> Measurement:
    python = environments.python(torch=trial.torch) if trial.torch else sys.executable
    mode = children.STOCK
    if trial.mode == trials.OVERLAID:
        mode = children.without((without or "").split(","))
    try:
        found = children.call(
            mode, trials.run, dataclasses.asdict(trial), python=python
        )
    except ToolError as error:
        failure = f"{trial.model} failed in the mode {trial.mode}"
        raise ToolError(f"{failure}:\n{error}") from error
    return Measurement(**found)


def _overhead(repeats: int) -> str:
    """The least time of some processes with an empty cache, and of the next ones."""
    cold, warm = [], []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as cache:
            cold.append(_hook_seconds(cache))
            warm.append(_hook_seconds(cache))
    rows = [
        [
            stage,
            *(f"{min(r[index] for r in runs) * 1000:.0f} ms" for runs in (warm, cold)),
        ]
        for index, stage in enumerate(overhead.STAGES)
    ]
    return markdown.table(["a process that", "pays", "with an empty cache"], rows)


def _hook_seconds(cache: str) -> list[float]:
    result = children.run(
        children.OVERLAID,
        [overhead.__file__],
        variables={"XDG_CACHE_HOME": cache},
        capture_output=True,
    )
    if result.returncode:
        raise ToolError(f"the timed process failed:\n{result.stderr[-1000:]}")
    return json.loads(result.stdout.splitlines()[-1])


def _machine() -> str:
    versions = ", ".join(
        f"{name} {importlib.metadata.version(name)}"
        for name in ("torch", "onnxscript", "transformers", "torchvision")
    )
    processor = platform.processor() or platform.machine()
    if (info := pathlib.Path("/proc/cpuinfo")).exists():
        lines = info.read_text(encoding="utf-8").splitlines()
        names = (x.partition(":")[2] for x in lines if x.startswith("model name"))
        processor = next(names, processor).strip()
    return (
        f"Measured on {processor} ({os.cpu_count()} cores), {platform.system()}, "
        f"Python {platform.python_version()}, {versions}."
    )
