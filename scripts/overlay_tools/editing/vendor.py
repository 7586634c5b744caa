"""overlay/vendor/: a git repository of upstream's modules, a commit for each patch."""

from __future__ import annotations

import dataclasses
import functools
import hashlib
import json
import pathlib
import re
from collections.abc import Collection, Mapping

from packaging.version import Version

from overlay_tools import ROOT, ToolError, git
from overlay_tools.patches import messages
from torch_onnx_overlay import _diffs, _installations, _planning, _upstreams

FOLDER = ROOT / "overlay" / "vendor"
_RECORD = FOLDER / ".git" / "overlay.json"
# A bare machine has no name for git.
run_git = git.Git(
    FOLDER,
    git.NO_SETTINGS
    | {f"GIT_{role}_NAME": "torch-onnx-overlay" for role in ("AUTHOR", "COMMITTER")}
    | {f"GIT_{role}_EMAIL": "" for role in ("AUTHOR", "COMMITTER")},
)


@dataclasses.dataclass
class Record:
    """What scripts/sync and scripts/diff last knew of the tree."""

    versions: dict[str, str]
    base: str
    # The newest commit that patches/ is known to hold.
    saved: str
    states: dict[str, str] = dataclasses.field(default_factory=dict)
    # For each applied patch, `store.digest` and `Commit.fingerprint` when they agreed.
    agreed: dict[str, list[str]] = dataclasses.field(default_factory=dict)
    stopped_at: str | None = None
    # The patches that had to be merged, and that scripts/diff has not saved since.
    merged: list[str] = dataclasses.field(default_factory=list)
    # For each patch, the tests of upstream's whose edits the tree could not take.
    unapplied: dict[str, list[str]] = dataclasses.field(default_factory=dict)
    # If not None, any other patch that conflicts is left out.
    wanted: list[str] | None = None

    @classmethod
    def load(cls) -> Record | None:
        if not _RECORD.exists():
            return None
        return cls(**json.loads(_RECORD.read_text(encoding="utf-8")))

    def release(self, upstream: _upstreams.Upstream) -> Version:
        if upstream.distribution not in self.versions:
            raise ToolError(f"overlay/vendor lacks {upstream.name}. Run scripts/sync.")
        return _installations.release_of(upstream, self.versions[upstream.distribution])

    def save(self) -> None:
        _RECORD.write_text(json.dumps(dataclasses.asdict(self)), encoding="utf-8")


@dataclasses.dataclass(frozen=True)
class Commit:
    id: str

    @functools.cached_property
    def _mail(self) -> tuple[messages.Message, dict[str, str]]:
        options = (
            "--stdout",
            "--no-stat",
            "--no-signature",
            "--no-renames",
            "--always",
        )
        head, diffs = _diffs.split(run_git("format-patch", *options, "-1", self.id))
        return messages.Message.parse(head), diffs

    @functools.cached_property
    def message(self) -> messages.Message:
        return self._mail[0].with_trailer("Name")

    @property
    def paths(self) -> list[str]:
        return list(self._mail[1])

    @functools.cached_property
    def name(self) -> str:
        """The `Name` trailer, or else the subject's words."""
        message = self._mail[0]
        *_, text = re.sub(r"^\[.*?\]", "", message.subject), *message.values("Name")
        return "-".join(re.findall(r"[a-z0-9]+", text.lower()))

    @property
    def fingerprint(self) -> str:
        """Changes with the message and the changed lines, but not their context."""
        lines = re.findall(r"^[-+].*", "".join(self._mail[1].values()), re.MULTILINE)
        return hashlib.sha256(
            "\n".join([self.message.text, *lines]).encode()
        ).hexdigest()

    def texts(self, path: str) -> tuple[str | None, str]:
        """The file before and after the commit."""
        before, after = (text_at(id, path) for id in (f"{self.id}^", self.id))
        if after is None:
            raise ToolError(f"{self.name} deletes {path}, which the hook cannot do")
        if before == after:
            raise ToolError(f"{self.name} changes {path}, but none of its lines")
        return before, after


def head() -> str:
    return run_git("rev-parse", "HEAD").strip()


def is_dirty() -> bool:
    return bool(run_git("status", "--porcelain"))


def commits(record: Record) -> list[Commit]:
    ids = run_git("rev-list", "--reverse", f"{record.base}..HEAD").split()
    return list(map(Commit, ids))


@functools.lru_cache(maxsize=256)
def text_at(commit_id: str, path: str) -> str | None:
    return run_git.attempt("show", f"{commit_id}:{path}")


def read(path: str) -> str | None:
    return _installations.read_source(FOLDER / path)


def write(files: Mapping[str, str]) -> None:
    for path, text in files.items():
        (FOLDER / path).parent.mkdir(parents=True, exist_ok=True)
        (FOLDER / path).write_text(text, encoding="utf-8", newline="\n")


def commit(message: messages.Message, name: str) -> Commit:
    """Commit what is staged."""
    author = (f"--author={message.author}", f"--date={message.date}")
    text = message.with_trailer("Name", name).text
    run_git("commit", *author, "--cleanup=verbatim", "--file=-", stdin=text)
    return Commit(head())


def start(
    installations: Collection[_installations.Installation],
    tests: Mapping[str, pathlib.Path],
) -> Record:
    """Replace the tree by stock files. The reflog of `backup` keeps the old one."""
    if _RECORD.exists():
        for operation in ("rebase", "cherry-pick"):
            run_git.attempt(operation, "--quit")
        run_git("add", "--all")
        run_git("commit", "--allow-empty", "--message=The tree before scripts/sync")
        run_git("update-ref", "--create-reflog", "refs/heads/backup", "HEAD")
    else:
        FOLDER.mkdir(parents=True, exist_ok=True)
        run_git("init")
        run_git("config", "core.autocrlf", "false")
        (FOLDER / ".git" / "info").mkdir(exist_ok=True)
        (FOLDER / ".git" / "info" / "exclude").write_text("__pycache__/\n.*_cache/\n")
    # torch alone is 40 MB, which git would spend seconds on compressing.
    run_git("config", "core.looseCompression", "0")
    run_git("config", "gc.auto", "0")
    run_git("symbolic-ref", "HEAD", "refs/heads/patched")
    run_git("update-ref", "-d", "refs/heads/patched")

    stock = dict(tests)
    for found in installations:
        package = found.root / found.upstream.package
        for file in package.rglob("*.py"):
            path = f"{found.upstream.folder}/{file.relative_to(package).as_posix()}"
            stock[path] = file
    _mirror(stock)
    versions = {found.upstream.distribution: found.version for found in installations}
    run_git("add", "--all")
    run_git("commit", "-m", ", ".join(f"{k} {v}" for k, v in versions.items()))
    run_git("tag", "--force", "stock")
    record = Record(versions, base=head(), saved=head())
    record.save()
    return record


def _mirror(files: Mapping[str, pathlib.Path]) -> None:
    """Make the tree hold just these. Git need not read a file that is untouched."""
    for path in set(run_git("ls-files", "-z").split("\0")[:-1]) - files.keys():
        (FOLDER / path).unlink()
    for path, file in files.items():
        data, target = file.read_bytes().replace(b"\r\n", b"\n"), FOLDER / path
        if not target.exists() or target.read_bytes() != data:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(data)


def states(record: Record) -> dict[str, _planning.State]:
    return {name: _planning.State(state) for name, state in record.states.items()}
