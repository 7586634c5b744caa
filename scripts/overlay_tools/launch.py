"""Start a command under a Python that has what it needs. Standard library only."""

from __future__ import annotations

import argparse
import importlib
import importlib.metadata
import importlib.util
import subprocess
import sys
from collections.abc import Iterable
from typing import NoReturn

from overlay_tools import ROOT, ToolError
from overlay_tools.running import environments


def main(module: str, *, with_torch: bool = False) -> NoReturn:
    """Run `overlay_tools.<module>`, which has `add_arguments` and `run`."""
    command = module.rpartition(".")[2]
    try:
        sys.exit(_run(command, module, with_torch))
    except ToolError as error:
        sys.exit(f"scripts/{command}: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def add_release_arguments(
    parser: argparse.ArgumentParser, projects: Iterable[str]
) -> None:
    for project in projects:
        parser.add_argument(
            f"--{project}",
            metavar="RELEASE",
            help=f"use this release of {project}, not the installed one",
        )


def _run(command: str, name: str, with_torch: bool) -> int:
    releases = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    if with_torch:
        add_release_arguments(releases, environments.CHOOSABLE)
    chosen, arguments = releases.parse_known_args()
    needs = ["packaging", "unidiff"]
    is_ready = True
    if with_torch:
        needs += ["torch", "onnxruntime", "pytest"]
        is_ready = any(importlib.metadata.distributions(name="torch-onnx-overlay"))
    is_ready = is_ready and all(map(importlib.util.find_spec, needs))
    if any(vars(chosen).values()) or not is_ready:
        python = environments.python(**vars(chosen))
        script = [str(python), str(ROOT / "scripts" / command), *arguments]
        return subprocess.call(script, env=environments.variables(python))

    module = importlib.import_module(f"overlay_tools.{name}")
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
