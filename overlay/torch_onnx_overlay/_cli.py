"""The `torch-onnx-overlay` command."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence

from torch_onnx_overlay import _status
from torch_onnx_overlay.conformance import _command as _check

_COMMANDS = {
    "status": (_status, "list each patch with its state on the installed releases"),
    "check": (_check, "replay a conformance record on an ONNX model"),
}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="torch-onnx-overlay", description="Fixes for PyTorch's ONNX exporter."
    )
    commands = parser.add_subparsers(required=True, dest="command")
    for name, (module, summary) in _COMMANDS.items():
        module.add_arguments(commands.add_parser(name, help=summary))
    args = parser.parse_args(argv)
    try:
        return _COMMANDS[args.command][0].run(args)
    except OSError as error:
        print(f"torch-onnx-overlay: {error}", file=sys.stderr)
        return 2
