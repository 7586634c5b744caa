"""Compare exported programs with eager, with the optimizer off and on."""

from __future__ import annotations

import argparse
import collections
import itertools
import logging
import pathlib
import sys
import warnings
from collections.abc import Sequence

from . import chains, samples, shrinking, trial
from .programs import Program
from .trial import Outcome, Verdict

_BATCH = 24


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m repro.differential", description=__doc__
    )
    add = parser.add_argument
    add("--chains", type=int, default=1000, help="random chains (default: 1000)")
    add("--samples", type=int, default=5, help="samples an operator (default: 5)")
    add("--operators", default="", metavar="REGEX", help="only these OpInfo names")
    add("--seed", type=int, default=0)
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


def _report(program: Program, outcome: Outcome, options: argparse.Namespace) -> None:
    if options.shrink in ("all", outcome.verdict.value):
        program, outcome = shrinking.shrink(program, outcome)
    title = outcome.verdict.value + " after optimization" * outcome.optimized
    path = options.output / outcome.verdict.name.lower() / f"{program.name}.py"
    path.parent.mkdir(parents=True, exist_ok=True)
    script = program.script(title, optimize=outcome.optimized)
    path.write_text(script, encoding="utf-8")
    print(f"{path}: {title}: {'; '.join(program.steps)}: {outcome.detail}", flush=True)


def main(argv: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(argv)
    found = chains.generate(options.chains, options.seed)
    if options.samples:
        more = samples.generate(options.operators, options.samples, options.seed)
        found = itertools.chain(found, more)
    programs = filter(trial.eager, found)
    counts: collections.Counter[Verdict] = collections.Counter()
    reported = set()
    while batch := list(itertools.islice(programs, _BATCH)):
        for program, outcome in zip(batch, trial.run(batch), strict=True):
            counts[outcome.verdict] += 1
            kind = (program.name, outcome.verdict)  # one example of each is enough
            if outcome.verdict is not Verdict.PASS and kind not in reported:
                reported.add(kind)
                _report(program, outcome, options)
    print(", ".join(f"{counts[verdict]} {verdict.value}" for verdict in Verdict))
    return 1 if counts[Verdict.WRONG] else 0


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable()  # every refused program would log its traceback
    sys.exit(main())
