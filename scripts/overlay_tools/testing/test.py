"""Run the project's own tests, then the patches' tests and any of upstream's suites."""

from __future__ import annotations

import argparse

from overlay_tools import ROOT
from overlay_tools.running import children


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has no options but the releases. To select tests, use pytest or compare."""


def run(args: argparse.Namespace) -> int:
    stages = {
        "the project's own tests": ["-m", "pytest", "-q", "-n2", "--dist=loadfile"],
        "the patches' tests": [
            str(ROOT / "scripts" / "compare"),
            "--overlaid-first",
            "--errors",
        ],
    }
    failed = [
        name
        for name, arguments in stages.items()
        if children.run(children.OVERLAID, arguments, cwd=ROOT).returncode
    ]
    verdict = "FAILED" if failed else "PASSED"
    print(f"\n{verdict}: {' and '.join(failed or stages)}.")
    return int(bool(failed))
