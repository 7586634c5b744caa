"""Serve patched modules to the import system, and tell the user about it."""

from __future__ import annotations

import functools
import importlib.machinery
import importlib.util
import io
import linecache
import os
import types

from torch_onnx_overlay import _cache, _settings, _survey

TYPE_CHECKING = False
if TYPE_CHECKING:
    from torch_onnx_overlay import _planning

# torch.onnx.export imports this module when it is first called with dynamo=True.
_EXPORT_MODULE = "torch.onnx._internal.exporter._compat"


class _Loader(importlib.machinery.SourceFileLoader):
    """Its base gives a patched package its resources, from the stock folder."""

    def __init__(self, name: str, source: str, code: types.CodeType) -> None:
        super().__init__(name, code.co_filename)
        self._source = source
        self._code = code

    def is_package(self, fullname: str) -> bool:
        return os.path.basename(self.path) == f"__init__{_settings.PATCHED_SUFFIX}"

    def get_source(self, fullname: str) -> str:
        return self._source

    def get_code(self, fullname: str) -> types.CodeType:
        # With no modification time, linecache never drops the entry.
        lines = io.StringIO(self._source).readlines()
        linecache.cache[self.path] = (len(self._source), None, lines, self.path)
        return self._code


class _Server:
    """Answers from the cache, and makes the plan only when that has no answer."""

    def __init__(self) -> None:
        self._is_broken = False
        self._said: set[str] = set()

    @functools.cached_property
    def _survey(self) -> _survey.Survey:
        return _survey.Survey()

    @functools.cached_property
    def plan(self) -> _planning.Plan:
        from torch_onnx_overlay import _planning

        return _planning.Plan.of_installed()

    def find_spec(self, name: str) -> importlib.machinery.ModuleSpec | None:
        try:
            return None if self._is_broken else self._spec(name)
        except Exception as error:  # A broken overlay must leave a working torch.
            self._is_broken = True
            self._say([f"torch-onnx-overlay is off: {error!r}"])
            return None

    def _spec(self, name: str) -> importlib.machinery.ModuleSpec | None:
        if name == _EXPORT_MODULE:
            self._say(_cache.get("announcement", self._survey.key, self._announcement))
        if (path := self._survey.paths.get(name)) is None:
            return None
        notes, module = _cache.get(name, self._survey.key, lambda: self._module(path))
        self._say(notes)
        if module is None:
            return None
        loader = _Loader(name, *module)
        return importlib.util.spec_from_file_location(name, loader.path, loader=loader)

    def _module(self, path: str) -> tuple[list[str], tuple[str, types.CodeType] | None]:
        """What to tell the user, and the source and code unless they are stock's."""
        plan = self.plan = self.plan.compiled([path])
        module = (plan.sources[path], plan.code(path)) if path in plan.sources else None
        return self._problems(path), module

    def _problems(self, path: str | None = None) -> list[str]:
        """All, or those of a module. Most processes never get to the rest."""
        notes = [
            f"torch-onnx-overlay left out {name}: {outcome.reason}"
            for name, outcome in self.plan.outcomes.items()
            if outcome.state == "conflict"
            and (path is None or self.plan.may_concern(name, path))
        ]
        return notes + self.plan.unknown_names_notes()

    def _announcement(self) -> list[str]:
        count = sum(state == "applied" for state in self.plan.states.values())
        return [
            f"torch-onnx-overlay is on, with {count} patches. "
            "Set TORCH_ONNX_OVERLAY=0 to turn it off.",
            *(f"torch-onnx-overlay: {note}" for note in self.plan.untested_notes()),
            *self._problems(),
        ]

    def _say(self, notes: list[str]) -> None:
        for note in notes:
            if note not in self._said:
                # `-W error` would turn a warning into a failed import.
                import logging

                self._said.add(note)
                logging.getLogger("torch_onnx_overlay").warning("%s", note)


SERVER = _Server()
find_spec = SERVER.find_spec
