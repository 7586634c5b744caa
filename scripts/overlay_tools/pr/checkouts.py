"""Put patches on a new branch in a contributor's clone of upstream."""

from __future__ import annotations

import dataclasses
import pathlib
from collections.abc import Sequence

from overlay_tools import ToolError, git
from torch_onnx_overlay import _series


@dataclasses.dataclass(frozen=True)
class Checkout:
    run_git: git.Git
    branch: str

    @classmethod
    def open(cls, folder: pathlib.Path, patch: _series.Patch) -> Checkout:
        upstream, run_git = patch.series.upstream, git.Git(folder)
        if not run_git.attempt("ls-files", "--", upstream.folder):
            raise ToolError(f"{folder} is not a git checkout of {upstream.name}")
        if run_git("status", "--porcelain", "--untracked-files=no"):
            raise ToolError(f"{folder} has uncommitted changes. Commit or stash them.")
        checkout = cls(run_git, f"onnx-{patch.name}")
        if run_git("branch", "--list", checkout.branch):
            raise ToolError(f"{folder} has a branch {checkout.branch} already")
        return checkout

    def has(self, patch: _series.Patch) -> bool:
        """Whether the change is merged, perhaps with another test than ours."""
        diffs = "".join(patch.sources.values())
        return self.run_git.attempt("apply", "--check", "-R", stdin=diffs) is not None

    def branch_with(self, stack: Sequence[tuple[_series.Patch, pathlib.Path]]) -> str:
        """Commit each patch's file. After a conflict, the checkout is as it was."""
        missing = [(patch, file) for patch, file in stack if not self.has(patch)]
        self.run_git("switch", "--create", self.branch)
        for patch, file in missing:
            try:
                self.run_git("am", "--keep-non-patch", file)
            except git.GitError as error:
                self.run_git.attempt("am", "--abort")
                self.run_git("checkout", "-")
                self.run_git("branch", "-D", self.branch)
                causes = (s for s in str(error).splitlines() if "hint:" not in s)
                raise ToolError(
                    f"{patch.name} conflicts with the checkout, which is unchanged.\n"
                    + "\n".join(causes)
                ) from error
        return self.branch
