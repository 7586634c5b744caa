"""Call a function on stock or on overlaid torch, in a process of its own."""

from __future__ import annotations

import inspect
import json
import runpy
import subprocess
import sys
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from overlay_tools import testruns


class CallError(Exception):
    """The function raised, or its process died."""


def call(
    function: Callable[..., Any], *arguments: Any, patches: Sequence[str] | None
) -> Any:
    """`patches` are the ones to apply, and None means stock. Values pass as JSON."""
    request = [inspect.getfile(function), function.__name__, json.dumps(arguments)]
    result = subprocess.run(
        [sys.executable, "-m", __name__, *request],
        env=testruns.variables(patches),
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    if result.returncode:
        last = result.stderr.strip().splitlines()[-3:]
        raise CallError("\n".join(last) or f"exit code {result.returncode}")
    return json.loads(result.stdout.splitlines()[-1])


def run(main: Callable[[], int]) -> NoReturn:
    try:
        sys.exit(main())
    except CallError as error:
        sys.exit(f"error: {error}")


def root_cause(error: BaseException) -> str:
    """The exporter wraps each error in a long one that only names the step."""
    while error.__cause__ is not None:
        error = error.__cause__
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}"


if __name__ == "__main__":
    file, name, encoded = sys.argv[1:]
    print(f"\n{json.dumps(runpy.run_path(file)[name](*json.loads(encoded)))}")
