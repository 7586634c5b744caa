"""Compare exported programs with eager, with the optimizer off and on."""

from __future__ import annotations

import argparse
import dataclasses
import functools
import gc
import logging
import pathlib
import warnings
from collections.abc import Sequence

import torch

from overlay_tools import markdown
from repro import errors
from repro.sweep import isolation

from . import chains, coverage, samples, shrinking, trial
from .programs import Program
from .trial import Outcome, Verdict

_BATCH = 24  # chains in one model
_TIMEOUT = 300  # seconds for an operator
_PAGE = pathlib.Path(__file__).parents[2] / "docs" / "operators.md"
_DTYPES = ["float32", "float64", "float16", "int64", "int32", "uint8", "bool"]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m repro.differential", description=__doc__
    )
    add = parser.add_argument
    add("--chains", type=int, default=1000, help="random chains (default: 1000)")
    add("--samples", type=int, default=2, help="samples an operator (default: 2)")
    add("--operators", default="", metavar="REGEX", help="only these OpInfo names")
    add("--dtype", choices=_DTYPES, default="float32", help="of the samples")
    add("--static", action="store_true", help="leave out dynamic shapes")
    add("--seed", type=int, default=0)
    add(
        "--resume",
        action="store_true",
        help="keep the last run's results, and skip the operators that passed",
    )
    add("--docs", action="store_true", help=f"write the results to docs/{_PAGE.name}")
    add(
        "--shrink",
        choices=["none", "wrong", "all"],
        default="wrong",
        help="the failures to shrink; all are written out (default: wrong)",
    )
    add(
        "--output",
        type=pathlib.Path,
        default=pathlib.Path("build/differential"),
        metavar="FOLDER",
        help="where the failing programs go (default: %(default)s)",
    )
    return parser


def _report(program: Program, outcome: Outcome, options: argparse.Namespace) -> str:
    if options.shrink in ("all", outcome.verdict.value):
        program, outcome = shrinking.shrink(program, outcome)
    title = outcome.verdict.value + " after optimization" * outcome.optimized
    title += ", with dynamic shapes" * program.dynamic
    path = options.output / outcome.verdict.name.lower() / f"{program.name}.py"
    path.parent.mkdir(parents=True, exist_ok=True)
    script = program.script(title, optimize=outcome.optimized)
    path.write_text(script, encoding="utf-8")
    return f"{path}: {title}: {'; '.join(program.steps)}: {outcome.detail}\n"


def _try(
    programs: Sequence[Program], options: argparse.Namespace
) -> tuple[list[tuple[Program, Outcome]], str]:
    """The outcomes, and a line about one example of each kind of failure."""
    tried = list(zip(programs, trial.run(programs), strict=True))
    kinds = {(p.name, o.verdict): (p, o) for p, o in reversed(tried)}
    failures = (pair for pair in kinds.values() if pair[1].verdict is not Verdict.PASS)
    return tried, "".join(_report(*pair, options) for pair in failures)


def _search_chains(options: argparse.Namespace) -> coverage.Results:
    programs = list(filter(trial.eager, chains.generate(options.chains, options.seed)))
    results: coverage.Results = {}
    for start in range(0, len(programs), _BATCH):
        tried, lines = _try(programs[start : start + _BATCH], options)
        results |= {pair[0].name: coverage.gravest([pair]) for pair in tried}
        print(lines, end="", flush=True)
    return results


def _try_operator(
    name: str, options: argparse.Namespace
) -> tuple[coverage.Result, str]:
    dtype = getattr(torch, options.dtype)
    programs = samples.generate(name, dtype, options.samples, options.seed)
    if not options.static:
        programs += [dataclasses.replace(p, dynamic=True) for p in programs]
    tried, lines = _try(programs, options) if programs else ([], "")
    return coverage.gravest(tried), lines


def _search_operators(options: argparse.Namespace) -> coverage.Results:
    """Each runs in a process of its own, because ONNX Runtime can crash."""
    path = options.output / "operators.json"
    results = coverage.load(path) if options.resume else {}
    names = samples.operators(options.operators)
    torch.set_num_threads(1)  # A fork hangs in a pool of threads that its parent used.
    # What the first export loads and caches, the forks then share.
    trial.run([Program("", {"x": torch.ones(2)}, ("x = x + 1",), dynamic=True)])
    gc.freeze()
    for name in names:
        if name in results and coverage.verdict(results[name]) is Verdict.PASS:
            continue
        step = functools.partial(_try_operator, name, options)
        try:
            results[name], lines = isolation.run(step, options.output, _TIMEOUT)
        except (TimeoutError, ChildProcessError) as error:
            lost = (Verdict.REJECTED.name, str(error))
            results[name] = {"static": lost, "dynamic": lost}
            lines = f"{name}: {error}\n"
        print(lines, end="", flush=True)
        coverage.save(results, path)
    gc.unfreeze()
    return results


def main(argv: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(argv)
    options.output = options.output.resolve()
    options.output.mkdir(parents=True, exist_ok=True)
    of_chains = _search_chains(options)
    of_operators = _search_operators(options) if options.samples else {}
    for title, results in (("Chains", of_chains), ("Operators", of_operators)):
        if results:
            print(f"\n{title}\n\n{coverage.summary(results)}")
    if options.docs:
        parts = coverage.summary(of_operators), coverage.failures(of_operators)
        markdown.replace_generated(_PAGE, "\n\n".join(parts))
    verdicts = map(coverage.verdict, (of_chains | of_operators).values())
    return 1 if Verdict.WRONG in verdicts else 0


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable()  # every refused program would log its traceback
    errors.exit_after(main)
