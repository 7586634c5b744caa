"""Run a child process on stock or on overlaid torch, which is chosen at start-up."""

from __future__ import annotations

import dataclasses
import inspect
import json
import os
import runpy
import subprocess
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from overlay_tools import ToolError
from overlay_tools.patches import store
from overlay_tools.running import environments


@dataclasses.dataclass(frozen=True)
class Mode:
    overlaid: bool
    skipped: tuple[str, ...] = ()


STOCK, OVERLAID = Mode(overlaid=False), Mode(overlaid=True)


def without(names: Collection[str]) -> Mode:
    return Mode(overlaid=True, skipped=tuple(names))


def only(names: Collection[str]) -> Mode:
    """These patches and what they need."""
    kept = store.with_needs(*names)
    return without([name for name in store.names() if name not in kept])


def run(
    mode: Mode,
    arguments: Sequence[str | os.PathLike[str]],
    *,
    python: str | os.PathLike[str] = sys.executable,
    variables: Mapping[str, str] | None = None,
    **options: Any,
) -> subprocess.CompletedProcess[str]:
    """Run Python with these arguments, on one thread. `options` are subprocess's."""
    env = environments.variables(python) | {
        "TORCH_ONNX_OVERLAY": str(int(mode.overlaid)),
        "TORCH_ONNX_OVERLAY_SKIP": ",".join(mode.skipped),
        "OMP_NUM_THREADS": "1",
        **(variables or {}),
    }
    return subprocess.run(
        [python, *arguments], env=env, encoding="utf-8", check=False, **options
    )


def call(
    mode: Mode,
    function: Callable[..., Any],
    *arguments: Any,
    python: str | os.PathLike[str] = sys.executable,
) -> Any:
    """Call a top-level function in a child. Its arguments and result pass as JSON."""
    request = [inspect.getfile(function), function.__name__, json.dumps(arguments)]
    result = run(mode, ["-m", __name__, *request], python=python, capture_output=True)
    if result.returncode:
        last = result.stderr.strip().splitlines()[-10:]
        raise ToolError("\n".join(last) or f"exit code {result.returncode}")
    return json.loads(result.stdout.splitlines()[-1])


if __name__ == "__main__":
    file, name, encoded = sys.argv[1:]
    print(f"\n{json.dumps(runpy.run_path(file)[name](*json.loads(encoded)))}")
