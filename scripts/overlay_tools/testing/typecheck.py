"""Run mypy on the patched modules, and keep what concerns the added lines."""

from __future__ import annotations

import json
import pathlib
import shutil
import subprocess
import sys

from overlay_tools import ROOT, ToolError
from overlay_tools.patches import hunks
from overlay_tools.running import releases
from torch_onnx_overlay import _planning

_FOLDER = ROOT / "build" / "typecheck"
_SETTINGS = """[mypy]
follow_imports = silent
ignore_missing_imports = true
check_untyped_defs = true
disallow_untyped_defs = true

# As in its own settings. A rule's `op` and operands go unannotated there.
[mypy-onnxscript.*]
disallow_untyped_defs = false
disable_error_code = override

# Its tensor types are annotations for ONNX Script's compiler, not for mypy.
[mypy-onnxscript.function_libs.*]
disable_error_code = index, operator, type-var
"""


def problems(plan: _planning.Plan) -> list[tuple[str, str]]:
    """The first error of each line, with the name of the patch that added it."""
    tree = _FOLDER / "tree"
    shutil.rmtree(tree, ignore_errors=True)
    files = {}
    # mypy reports nothing in site-packages, so it reads a copy.
    for upstream, found in plan.installations.items():
        for file in (found.root / upstream.package).rglob("*.py*"):
            if file.suffix in (".py", ".pyi"):
                _write(tree / file.relative_to(found.root), file.read_bytes())
        for path in filter(upstream.owns, plan.sources):
            files[upstream.installed_path(path)] = path
            _write(tree / upstream.installed_path(path), plan.sources[path].encode())
    if not files:
        return []
    _write(tree / "mypy.ini", _SETTINGS.encode())
    options = ["--output=json", f"--cache-dir={_FOLDER / 'cache'}"]
    result = subprocess.run(
        [sys.executable, "-m", "mypy", *options, *files],
        cwd=tree,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    if result.returncode > 1:
        raise ToolError(f"mypy failed:\n{result.stderr}{result.stdout[-2000:]}")
    authors = {file: _authors(plan, path) for file, path in files.items()}
    errors: dict[str, tuple[str, str]] = {}
    for e in map(json.loads, result.stdout.strip().splitlines()):
        place, name = (
            f"{e['file']}:{e['line']}",
            authors.get(e["file"], {}).get(e["line"]),
        )
        if name and e["severity"] == "error":
            errors.setdefault(place, (name, f"{place}: {e['message']} [{e['code']}]"))
    return list(errors.values())


def _write(file: pathlib.Path, data: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)


def _authors(plan: _planning.Plan, path: str) -> dict[int, str]:
    """The patch that added each line of a patched file, by its number."""
    text = releases.plan(plan.installations.values(), only=[]).read(path) or ""
    names = [""] * len(hunks.lines_of(text))
    for name, outcome in plan.outcomes.items():
        if path in outcome.files:
            for edit in reversed(hunks.edits(text, outcome.files[path])):
                names[edit.start : edit.end] = [name] * len(edit.new)
            text = outcome.files[path]
    return {number: name for number, name in enumerate(names, 1) if name}
