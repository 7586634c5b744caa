"""Call a function on stock or on overlaid torch, in a process of its own."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from overlay_tools import ToolError
from overlay_tools.running import children


def call(
    function: Callable[..., Any], *arguments: Any, patches: Sequence[str] | None
) -> Any:
    """`patches` are the ones to apply, and None means stock. Values pass as JSON."""
    mode = children.STOCK if patches is None else children.only(patches)
    return children.call(mode, function, *arguments)


def run(main: Callable[[], int]) -> NoReturn:
    try:
        sys.exit(main())
    except ToolError as error:
        sys.exit(f"error: {error}")


def root_cause(error: BaseException) -> str:
    """The exporter wraps each error in a long one that only names the step."""
    while error.__cause__ is not None:
        error = error.__cause__
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}"
