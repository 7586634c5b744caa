"""Cut a patch's test file down to the smallest test that fails on stock."""

from __future__ import annotations

import ast
import dataclasses
import pathlib
import subprocess
import sys
import tempfile
from collections.abc import Iterator

from overlay_tools.patches import store
from overlay_tools.running import children
from overlay_tools.testing import comparison
from torch_onnx_overlay import _series


@dataclasses.dataclass(frozen=True)
class Reproduction:
    source: str
    stock_error: str


def write(
    patch: _series.Patch, results: comparison.Comparison, file: pathlib.Path
) -> Reproduction | None:
    """Write the script, if it is seen to fail on stock and to pass with the patch."""
    test_file = store.test_file(patch)
    text = test_file.read_text(encoding="utf-8")
    candidates = [
        Reproduction(cut(text, *test.id.split("::")[1:3]), test.detail)
        for test in results.tests
        if test.verdict == "fixed"
        and test.id.startswith(f"{store.test_id(test_file)}::")
    ]
    if not candidates:
        return None
    smallest = min(candidates, key=lambda candidate: len(candidate.source))
    file.write_text(smallest.source, encoding="utf-8")
    subprocess.call([sys.executable, "-m", "ruff", "format", "-q", "--isolated", file])
    if _passes(file, children.STOCK) or not _passes(
        file, children.only(results.patches)
    ):
        file.unlink()
        return None
    return dataclasses.replace(smallest, source=file.read_text(encoding="utf-8"))


def cut(source: str, class_name: str, test_name: str) -> str:
    """The module with one test, and only the definitions that this test reaches."""
    module = ast.parse(source)
    module.body = module.body[ast.get_docstring(module) is not None :]
    classes = [node for node in module.body if isinstance(node, ast.ClassDef)]
    # A parametrized class or test has its parameters after its name.
    case = max(
        (c for c in classes if class_name.startswith(c.name)),
        key=lambda c: len(c.name),
    )
    names = [name for node in case.body for name in _defined(node)]
    test = max(filter(test_name.startswith, names), key=len, default=test_name)
    case.body = _reached(case.body, {test, "setUp", "tearDown", "setUpClass"})
    module.body = _reached(module.body, {case.name, "annotations"})
    return ast.unparse(module) + "\n"


def _reached(body: list[ast.stmt], names: set[str]) -> list[ast.stmt]:
    """The statements that define `names` or what they use, and all that define none."""
    kept = [s for s in body if not (defined := set(_defined(s))) or defined & names]
    used = {
        node.id if isinstance(node, ast.Name) else node.attr
        for statement in kept
        for node in ast.walk(statement)
        if isinstance(node, ast.Name | ast.Attribute)
    }
    return kept if used <= names else _reached(body, names | used)


def _defined(statement: ast.stmt) -> Iterator[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        yield statement.name
    elif isinstance(statement, ast.Import | ast.ImportFrom):
        for alias in statement.names:
            yield alias.asname or alias.name.partition(".")[0]
    elif isinstance(statement, ast.Assign):
        yield from (t.id for t in statement.targets if isinstance(t, ast.Name))


def _passes(file: pathlib.Path, mode: children.Mode) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        return not children.run(
            mode, [file], cwd=scratch, capture_output=True
        ).returncode
