"""Say in one line why something failed."""

import sys
from collections.abc import Callable
from typing import NoReturn

from overlay_tools import ToolError


def exit_after(main: Callable[[], int]) -> NoReturn:
    try:
        sys.exit(main())
    except ToolError as error:
        sys.exit(f"error: {error}")


def root_cause(error: BaseException) -> str:
    """The exporter wraps each error in a long one that only names the step."""
    while error.__cause__ is not None:
        error = error.__cause__
    lines = str(error).strip().splitlines()
    # OpenVINO's first lines only say where the error passed through.
    telling = (line for line in lines if not line.startswith("Exception from "))
    return f"{type(error).__name__}: {next(telling, '')}"
