"""Carry a patch to a release that it does not match, by a three-way merge."""

from __future__ import annotations

import itertools
import pathlib
import tempfile

from packaging.version import Version

from overlay_tools import git
from overlay_tools.editing import vendor
from overlay_tools.patches import hunks
from overlay_tools.running import releases
from torch_onnx_overlay import _diffs, _planning, _series


def merge(patch: _series.Patch, release: Version) -> bool:
    """Change the vendored tree. If false, it has conflict markers or .rej files."""
    for found in _nearest_first(patch, release):
        plan = releases.plan([found])
        if plan.states[patch.name] is _planning.State.APPLIED:
            files = plan.outcomes[patch.name].files
            before = releases.before(plan, patch.name)
            # Every file is merged, also after a conflict.
            results = [_merge_file(p, before(p), text) for p, text in files.items()]
            return all(results)
    for path, diff in _diffs_at_hand(patch, release).items():
        vendor.run_git.attempt("apply", "--reject", stdin=diff)
        if vendor.read(path) is None:
            vendor.write({f"{path}.rej": diff})
    return False


def _nearest_first(
    patch: _series.Patch, release: Version
) -> list[releases.Installation]:
    found = releases.at_hand(patch.series.upstream)
    newer = [one for one in found if one.release > release]
    return newer + [one for one in reversed(found) if one.release < release]


def _diffs_at_hand(patch: _series.Patch, release: Version) -> dict[str, str]:
    try:
        return patch.sources_for(release)
    except _diffs.PatchError:
        return patch.sources


def _merge_file(path: str, base: str | None, patched: str) -> bool:
    ours = vendor.read(path)
    if ours is None and base is not None:
        vendor.write({f"{path}.rej": hunks.diff(path, base, patched)})
        return False
    texts = {"this-release": ours or "", "base": base or "", "patch": patched}
    merged = _without_overlap(*texts.values())
    if merged is not None:
        vendor.write({path: merged})
        return True
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in texts.items():
            pathlib.Path(scratch, name).write_text(text, encoding="utf-8", newline="\n")
        run_git = git.Git(pathlib.Path(scratch), git.NO_SETTINGS)
        is_clean = run_git.attempt("merge-file", "--diff3", *texts) is not None
        vendor.write({path: pathlib.Path(scratch, "this-release").read_text("utf-8")})
    return is_clean


def _without_overlap(ours: str, base: str, theirs: str) -> str | None:
    """Unlike git, take edits of neighbouring imports as no conflict."""
    lines = hunks.lines_of(base)
    changes = sorted({*hunks.edits(base, ours), *hunks.edits(base, theirs)})
    for first, second in itertools.pairwise(changes):
        if first.end > second.start:
            return None
        if first.end == second.start and not any(
            _is_imports(lines, edit) for edit in (first, second)
        ):
            return None
    return "".join(hunks.edited(lines, changes))


def _is_imports(lines: list[str], edit: hunks.Edit) -> bool:
    touched = [*lines[edit.start : edit.end], *edit.new]
    return all(s.startswith(("import ", "from ", "\n")) for s in touched)
