"""Run the project's own tests, then the patches' tests and any of upstream's suites."""

from __future__ import annotations

import argparse
import subprocess
import sys

from overlay_tools import ROOT, environments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has no options but the releases. To select tests, use pytest or compare."""


def run(args: argparse.Namespace) -> int:
    commands = (
        ["-m", "pytest", "-q", "--numprocesses=2", "--dist=loadfile"],
        [str(ROOT / "scripts" / "compare"), "--overlaid-first"],
    )
    env = environments.variables(stock=False) | {"OMP_NUM_THREADS": "1"}
    codes = [subprocess.call([sys.executable, *c], cwd=ROOT, env=env) for c in commands]
    return int(any(codes))
