"""Serve patched modules to the import system, and tell the user about it."""

from __future__ import annotations

import functools
import importlib.abc
import importlib.machinery
import io
import linecache
import logging
import pathlib
import sys
import traceback
import types
from typing import TYPE_CHECKING

from torch_onnx_overlay import _hook

if TYPE_CHECKING:
    from torch_onnx_overlay import _planning

# Logged and not warned, because `-W error` would turn a warning into a failed import.
_logger = logging.getLogger("torch_onnx_overlay")
# torch.onnx.export imports this module when it is first called with dynamo=True.
_EXPORT_MODULE = "torch.onnx._internal.exporter._compat"
_plans: dict[str, _planning.Plan | None] = {}


class _Loader(importlib.abc.InspectLoader):
    """Not a SourceFileLoader, which would read and write upstream's own bytecode."""

    def __init__(self, code: types.CodeType, source: str) -> None:
        self._code = code
        self._source = source

    def get_source(self, fullname: str) -> str:
        return self._source

    def get_code(self, fullname: str) -> types.CodeType:
        # With no modification time, linecache never drops the entry.
        name, lines = self._code.co_filename, io.StringIO(self._source).readlines()
        linecache.cache[name] = (len(self._source), None, lines, name)
        if sys.version_info < (3, 13) and sys.excepthook is sys.__excepthook__:
            sys.excepthook = _print_uncaught
        return self._code


def _print_uncaught(
    kind: type[BaseException], error: BaseException, frames: types.TracebackType | None
) -> None:
    """Before Python 3.13, the default hook shows only lines that are in a real file."""
    text = "".join(traceback.format_exception(kind, error, frames))
    if _hook.PATCHED_SUFFIX in text:
        print(text, end="", file=sys.stderr)
    else:
        sys.__excepthook__(kind, error, frames)


def find_spec(name: str) -> importlib.machinery.ModuleSpec | None:
    if name == _EXPORT_MODULE:
        _announce()
    stem = name.replace(".", "/")
    module, package = f"{stem}.py", f"{stem}/__init__.py"
    for upstream, prefix in _hook.PACKAGES.items():
        if f"{name}.".startswith(f"{prefix}.") and (plan := plan_of(upstream)):
            plan = _plans[upstream] = _reported(plan.compiled([module, package]), plan)
            for path in plan.sources.keys() & {module, package}:
                return _spec(name, plan, path, is_package=path == package)
    return None


def plan_of(upstream: str) -> _planning.Plan | None:
    """The plan that this process follows."""
    if upstream not in _plans:
        try:
            from torch_onnx_overlay import _planning, _upstreams

            _report_unknown_names()
            (project,) = (u for u in _upstreams.ALL if u.name == upstream)
            plan = _planning.Plan.of_installed(project)
            _plans[upstream] = plan and _reported(plan)
        except Exception as error:  # A broken overlay must leave a working torch.
            _logger.warning("torch-onnx-overlay is off for %s: %r", upstream, error)
            _plans[upstream] = None
    return _plans[upstream]


def _spec(
    name: str, plan: _planning.Plan, path: str, *, is_package: bool
) -> importlib.machinery.ModuleSpec:
    origin = plan.file_name(path)
    loader = _Loader(plan.code(path), plan.sources[path])
    spec = importlib.machinery.ModuleSpec(name, loader, origin=origin)
    spec.has_location = True
    if is_package:
        spec.submodule_search_locations = [str(pathlib.Path(origin).parent)]
    return spec


def _reported(
    plan: _planning.Plan, earlier: _planning.Plan | None = None
) -> _planning.Plan:
    """Log the conflicts that an earlier plan did not have."""
    for name, outcome in plan.outcomes.items():
        known = earlier is not None and earlier.outcomes[name].state == "conflict"
        if outcome.state == "conflict" and not known:
            _logger.warning("torch-onnx-overlay left out %s: %s", name, outcome.reason)
    return plan


@functools.cache
def _report_unknown_names() -> None:
    from torch_onnx_overlay import _planning

    if names := _planning.unknown_skipped_names():
        _logger.warning("TORCH_ONNX_OVERLAY_SKIP names no patch: %s", ", ".join(names))


@functools.cache
def _announce() -> None:
    plans = [plan for name in _hook.PACKAGES if (plan := plan_of(name))]
    count = sum(o.state == "applied" for plan in plans for o in plan.outcomes.values())
    _logger.warning(
        "torch-onnx-overlay is on, with %d patches. "
        "Set TORCH_ONNX_OVERLAY=0 to turn it off.",
        count,
    )
    for plan in plans:
        if note := plan.series.upstream.untested_note(plan.installation.version):
            _logger.warning("torch-onnx-overlay: %s", note)
