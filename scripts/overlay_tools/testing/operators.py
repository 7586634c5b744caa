"""Find the translations that the patches change, for their OpInfo tests."""

from __future__ import annotations

import ast
import re

from torch_onnx_overlay import _planning, _upstreams

_FOLDER = "onnxscript/function_libs/torch_lib/ops/"


def touched(plan: _planning.Plan) -> set[str]:
    """The names of the changed functions, and of those that use one."""
    functions: dict[str, str] = {}
    names = set()
    for path in (path for path in plan.sources if path.startswith(_FOLDER)):
        stock = _functions(plan.installations[_upstreams.ONNXSCRIPT].read(path) or "")
        patched = _functions(plan.sources[path])
        names |= {name for name, code in patched.items() if stock.get(name) != code}
        functions |= patched
    words = {name: set(re.findall(r"\w+", code)) for name, code in functions.items()}
    while users := {name for name, used in words.items() if used & names} - names:
        names |= users
    return names


def _functions(source: str) -> dict[str, str]:
    found = (n for n in ast.parse(source).body if isinstance(n, ast.FunctionDef))
    return {node.name: ast.unparse(node) for node in found}
