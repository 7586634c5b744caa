"""The code behind the commands in scripts/."""

import pathlib
import sys

ROOT = pathlib.Path(__file__).resolve().parents[2]
# The commands work before the overlay is installed.
sys.path.append(str(ROOT / "overlay"))


class ToolError(Exception):
    """A failure that the user can act on. It is shown without a traceback."""
