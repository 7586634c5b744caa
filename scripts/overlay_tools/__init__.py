"""The code behind the commands in scripts/."""

import pathlib

ROOT = pathlib.Path(__file__).resolve().parents[2]


class ToolError(Exception):
    """A failure that the user can act on. It is shown without a traceback."""
