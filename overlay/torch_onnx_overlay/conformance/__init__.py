"""Record what a PyTorch model answers, and check an ONNX model against the record."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._comparison import Comparison, Tolerance, compare
    from ._errors import ConformanceError
    from ._inputs import Inputs
    from ._recorder import record
    from ._replay import CaseResult, Report, check
    from ._versions import stamp_versions

__all__ = [
    "CaseResult",
    "Comparison",
    "ConformanceError",
    "Inputs",
    "Report",
    "Tolerance",
    "check",
    "compare",
    "record",
    "stamp_versions",
]

# Loaded on first use: recording needs torch, checking needs ONNX Runtime, and each
# must work where the other is not installed.
_HOMES = {
    "CaseResult": "_replay",
    "Comparison": "_comparison",
    "ConformanceError": "_errors",
    "Inputs": "_inputs",
    "Report": "_replay",
    "Tolerance": "_comparison",
    "check": "_replay",
    "compare": "_comparison",
    "record": "_recorder",
    "stamp_versions": "_versions",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
