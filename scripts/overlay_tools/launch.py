"""Start a command under a Python that has what it needs. Standard library only."""

from __future__ import annotations

import argparse
import importlib
import importlib.util
import subprocess
import sys
from typing import NoReturn

from overlay_tools import ROOT, ToolError, environments


def main(command: str, *, with_torch: bool = False) -> NoReturn:
    """Run `overlay_tools.<command>`, which has `add_arguments` and `run`."""
    try:
        sys.exit(_run(command, with_torch))
    except ToolError as error:
        sys.exit(f"scripts/{command}: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def add_release_arguments(parser: argparse.ArgumentParser) -> None:
    for project in ("torch", "onnxscript"):
        parser.add_argument(
            f"--{project}",
            metavar="RELEASE",
            help=f"use this release of {project}, not the installed one",
        )


def _run(command: str, with_torch: bool) -> int:
    releases = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    if with_torch:
        add_release_arguments(releases)
    chosen, arguments = releases.parse_known_args()
    needs = ["packaging", "unidiff"]
    if with_torch:
        needs += ["torch", "torch_onnx_overlay", "onnxruntime", "pytest"]
    if any(vars(chosen).values()) or not all(map(importlib.util.find_spec, needs)):
        python = environments.python(**vars(chosen))
        script = [str(python), str(ROOT / "scripts" / command), *arguments]
        return subprocess.call(script, env=environments.variables(python))

    sys.path.append(str(ROOT / "overlay"))
    module = importlib.import_module(f"overlay_tools.{command}")
    parser = argparse.ArgumentParser(
        prog=f"scripts/{command}",
        description=module.__doc__,
        parents=[releases],
        allow_abbrev=False,
    )
    module.add_arguments(parser)
    args, unknown = parser.parse_known_args(arguments)
    if "passed_on" in args:
        args.passed_on = [argument for argument in unknown if argument != "--"]
    elif unknown:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    return int(module.run(args))
