"""Run a command in an environment that has torch and this checkout's overlay."""

from __future__ import annotations

import argparse
import subprocess

from overlay_tools import ToolError
from overlay_tools.running import environments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stock", action="store_true", help="turn the overlay off")
    parser.add_argument("command", nargs=argparse.REMAINDER)


def run(args: argparse.Namespace) -> int:
    if not args.command:
        raise ToolError("give a command, such as: python my_export.py")
    env = environments.variables() | ({"TORCH_ONNX_OVERLAY": "0"} if args.stock else {})
    try:
        return subprocess.call(args.command, env=env)
    except FileNotFoundError:
        raise ToolError(f"there is no command {args.command[0]!r}") from None
