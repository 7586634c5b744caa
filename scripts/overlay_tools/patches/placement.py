"""A patch's test: its copy in upstream_tests/, and its place in upstream's repository.

The copy lies at upstream's path. In a folder that is named after one of upstream's
test files, such as e2e_ops_tests/, it is an addition to the end of that file.
"""

from __future__ import annotations

import ast
import pathlib
import re

from overlay_tools import ROOT, ToolError
from torch_onnx_overlay import _diffs, _series

TESTS = ROOT / "upstream_tests"
# An addition needs no other line of upstream's file, and so meets no other addition.
_ENDING = ' \n \n if __name__ == "__main__":\n'
# The last class of a file, which an addition with a class of that name continues.
_LAST_CLASSES = {"e2e_ops_tests.py": "TorchLibe2eTest"}


def file_names(patch: _series.Patch) -> list[str]:
    stem = patch.name.replace("-", "_")
    return [f"test_{stem}.py", f"{stem}_test.py", f"_{stem}_test.py"]


def find(patch: _series.Patch) -> pathlib.Path | None:
    folder, names = TESTS / patch.series.upstream.name, file_names(patch)
    found = [file for file in folder.rglob("*.py") if file.name in names]
    if len(found) > 1:
        raise ToolError(f"{patch.name} has two tests: {found[0]} and {found[1]}")
    return next(iter(found), None)


def is_addition(file: pathlib.Path) -> bool:
    return bool(re.fullmatch(r"test_\w+|\w+_tests?", file.parent.name))


def upstream_path(file: pathlib.Path) -> str:
    target = file.parent.with_suffix(".py") if is_addition(file) else file
    return "/".join(target.relative_to(TESTS).parts[1:])


def edits(patch: _series.Patch) -> dict[str, str]:
    """The diffs of upstream's existing tests, less the addition of the patch's own."""
    found: dict[str, str] = {}
    for path, diff in patch.diffs.items():
        if path not in patch.sources and not _diffs.creates(diff):
            hunks = [h for h in _diffs.hunks(diff).values() if not _is_our_addition(h)]
            found |= {path: _diffs.of_hunks(path, hunks)} if hunks else {}
    return found


def diffs(patch: _series.Patch) -> dict[str, str]:
    """The edits, and the patch's own test as it now is."""
    found = edits(patch)
    if (file := find(patch)) is None:
        return found
    path, text = upstream_path(file), file.read_text(encoding="utf-8")
    if not is_addition(file):
        return found | {path: _diffs.creation(path, text)}
    lines = _added_lines(file, text)
    # Its line is not known here. From one past the end, git searches backwards.
    hunk = f"@@ -9999,3 +9999,{len(lines) + 3} @@\n" + "".join(f"+{s}\n" for s in lines)
    hunks = [*_diffs.hunks(found.get(path, "")).values(), hunk + _ENDING]
    return found | {path: _diffs.of_hunks(path, hunks)}


def imports(source: str) -> set[str]:
    """One statement for each name that a module imports at its top level."""
    found = set()
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import):
            found |= {f"import {ast.unparse(alias)}" for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module != "__future__":
            found |= {f"from {node.module} import {ast.unparse(a)}" for a in node.names}
    return found


def _is_our_addition(hunk: str) -> bool:
    return bool(re.fullmatch(rf"@@.*\n(\+.*\n)+{re.escape(_ENDING)}", hunk))


def _added_lines(file: pathlib.Path, text: str) -> list[str]:
    """What lies between the imports and `if __name__`, or just the class's methods."""
    try:
        body = ast.parse(text).body
    except SyntaxError as error:
        raise ToolError(f"{file}: {error}") from error
    heads = [n for n in body if isinstance(n, ast.Import | ast.ImportFrom)]
    start = (heads[-1].end_lineno or 0) if heads else 0
    lines = text.partition('\nif __name__ == "__main__":')[0].split("\n")[start:]
    added = "\n".join(lines).strip("\n")
    if last_class := _LAST_CLASSES.get(f"{file.parent.name}.py"):
        first, _, methods = added.partition("\n")
        if first.startswith(f"class {last_class}("):
            return ["", *methods.split("\n")]
        if f"class {last_class}(" in added:
            raise ToolError(f"{file}: {last_class} must come right after the imports")
    return ["", "", *added.split("\n")]
