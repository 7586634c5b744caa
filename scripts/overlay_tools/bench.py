"""Time exports: stock, overlaid and with dynamo=False, each in a new process."""

from __future__ import annotations

import argparse
import dataclasses
import importlib.metadata
import json
import os
import pathlib
import platform
import subprocess
import sys
import tempfile

from overlay_tools import (
    ROOT,
    ToolError,
    bench_report,
    bench_trial,
    environments,
    markdown,
)
from overlay_tools.bench_trial import Measurement, Trial

_PAGE = ROOT / "docs" / "measurements.md"
_CHART = "export-time.svg"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "models",
        nargs="*",
        metavar="MODEL",
        help="tiny, a model of torchvision, or bert, modernbert, gpt2 or llama with an "
        "optional number of layers, as in llama-8 (default: all that the docs show)",
    )
    add(
        "--mode",
        action="append",
        choices=bench_trial.MODES,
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
    add("--docs", action="store_true", help=f"write the results to docs/{_PAGE.name}")


def run(args: argparse.Namespace) -> int:
    if args.repeats < 1:
        raise ToolError("--repeats must be at least 1")
    if args.docs and (args.models or args.mode or args.without):
        raise ToolError("--docs needs the whole run: no MODEL, --mode or --without")
    if args.named_dims and not args.models:
        raise ToolError("--named-dims needs a MODEL")
    chosen = [
        Trial(model, mode, args.named_dims and mode != bench_trial.LEGACY)
        for model in args.models
        for mode in bench_trial.MODES
    ]
    trials = [
        t for t in chosen or bench_report.PLAN if t.mode in (args.mode or [t.mode])
    ]
    results = {}
    for number, trial in enumerate(trials, 1):
        print(f"[{number}/{len(trials)}] {trial.model}, {trial.mode}", file=sys.stderr)
        try:
            runs = [_measure(trial, args.without) for _ in range(args.repeats)]
        except ToolError as error:
            print(error, file=sys.stderr)
        else:
            results[trial] = min(runs, key=lambda found: found.export)

    text = f"{_machine()}\n\n{bench_report.text(results)}"
    print(text)
    if args.docs:
        bench_report.chart(results, _PAGE.with_name(_CHART))
        image = f"![Export time against the number of layers]({_CHART})"
        markdown.replace_generated(_PAGE, f"{image}\n\n{text}")
    return int(results.keys() != set(trials))


def _measure(trial: Trial, without: str | None) -> Measurement:
    python = environments.python(trial.torch) if trial.torch else sys.executable
    env = environments.variables(python, stock=trial.mode != bench_trial.OVERLAID)
    env |= {"OMP_NUM_THREADS": "1", "TORCH_ONNX_OVERLAY_SKIP": without or ""}
    with tempfile.TemporaryDirectory() as folder:
        result = pathlib.Path(folder, "result.json")
        spec = json.dumps(dataclasses.asdict(trial))
        process = subprocess.run(
            [python, "-m", bench_trial.__name__, spec, result],
            cwd=ROOT / "scripts",
            env=env,
            capture_output=True,
            text=True,
        )
        if process.returncode:
            ending = "\n".join(process.stderr.splitlines()[-10:])
            raise ToolError(f"{trial.model} failed in the mode {trial.mode}:\n{ending}")
        return Measurement(**json.loads(result.read_text(encoding="utf-8")))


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
