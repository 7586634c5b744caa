"""Run git in one folder."""

from __future__ import annotations

import dataclasses
import os
import pathlib
import subprocess
from collections.abc import Mapping

from overlay_tools import ToolError

# A git hook sets these, and they would send our commands to the hook's repository.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_PREFIX")
# The user's settings would change the bytes of diffs.
NO_SETTINGS = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_DIFF_OPTS": "",
}


class GitError(ToolError):
    pass


@dataclasses.dataclass(frozen=True)
class Git:
    folder: pathlib.Path
    env: Mapping[str, str] = dataclasses.field(default_factory=dict)

    def __call__(
        self, *arguments: str | os.PathLike[str], stdin: str = "", accept: int = 0
    ) -> str:
        """The command's output. `accept` is an exit code that is no failure."""
        inherited = {k: v for k, v in os.environ.items() if k not in _HOOK_VARIABLES}
        result = subprocess.run(
            ["git", "-C", self.folder, *arguments],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=inherited | dict(self.env),
            check=False,
        )
        if result.returncode not in (0, accept):
            detail = (result.stderr or result.stdout).strip()
            raise GitError(f"git {arguments[0]} failed: {detail}")
        return result.stdout

    def attempt(
        self, *arguments: str | os.PathLike[str], stdin: str = ""
    ) -> str | None:
        """The command's output, or None if it fails."""
        try:
            return self(*arguments, stdin=stdin)
        except GitError:
            return None
