"""Decide what becomes of each patch on a release, and produce the patched sources."""

from __future__ import annotations

import dataclasses
import enum
import pathlib
import types
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from torch_onnx_overlay import _diffs, _installations, _series, _settings, _upstreams

Reader = Callable[[str], "str | None"]


class State(enum.StrEnum):
    APPLIED = "applied"
    UPSTREAM = "upstream"
    NOT_NEEDED = "not-needed"
    UNSUPPORTED = "unsupported"
    SKIPPED = "skipped"
    CONFLICT = "conflict"


@dataclasses.dataclass(frozen=True)
class Outcome:
    state: State
    reason: str
    # The new text of each file that an applied patch changes.
    files: Mapping[str, str] = dataclasses.field(default_factory=dict)


def apply_all(
    diffs: Mapping[str, str], read: Reader, *, reverse: bool = False
) -> dict[str, str]:
    """Apply to every file or raise. The result has the new text of each."""
    if not diffs:
        raise _diffs.PatchError("the patch is damaged: it changes no module")
    files = {}
    for path, diff in diffs.items():
        try:
            text = _diffs.apply(diff, read(path), reverse=reverse)
        except _diffs.PatchError as error:
            raise _diffs.PatchError(f"{path}: {error}") from error
        if text is not None:
            files[path] = text
    return files


def exclusion(patch: _series.Patch, release: Version) -> Outcome | None:
    """Why the patch's trailers keep it off a release, if they do."""
    project = patch.series.upstream.distribution
    if (fixed := patch.trailer("Fixed-in")) and release >= Version(fixed):
        return Outcome(State.UPSTREAM, f"{project} has the fix since {fixed}")
    if (since := patch.trailer("Fault-since")) and release < Version(since):
        return Outcome(State.NOT_NEEDED, f"the fault came with {project} {since}")
    if release not in (served := SpecifierSet(patch.trailer("Releases") or "")):
        reason = f"no backport for {project} {release}; it serves {served}"
        return Outcome(State.UNSUPPORTED, reason)
    return None


def _unmet(patch: _series.Patch, states: Mapping[str, State]) -> Outcome | None:
    for need in patch.needs:
        state = states.get(need)
        if state in (State.UNSUPPORTED, State.SKIPPED, State.CONFLICT):
            return Outcome(state, f"needs {need} ({state.value})")
    return None


def decide(
    patch: _series.Patch, release: Version, read: Reader, earlier: Mapping[str, State]
) -> Outcome:
    """The patch's outcome after the earlier ones. Raises PatchError on a mismatch."""
    if excluded := exclusion(patch, release):
        return excluded
    for need in patch.needs:
        if need not in earlier and need not in patch.later_needs:
            raise _diffs.PatchError(f"needs {need}, which is not before it")
    if unmet := _unmet(patch, earlier):
        return unmet

    diffs = patch.sources_for(release)
    try:
        files = apply_all(diffs, read)
    except _diffs.PatchError as mismatch:
        try:
            apply_all(diffs, read, reverse=True)
        except _diffs.PatchError:
            raise mismatch from None
        return Outcome(State.UPSTREAM, "the installed source has the change")
    backport = patch.backport_for(release)
    reason = f"through the {backport.stem} backport" if backport else "it matches"
    return Outcome(State.APPLIED, reason, files)


class Plan:
    """Every series applied in order, in memory, to the installations that there are."""

    def __init__(
        self,
        series: Sequence[_series.Series],
        installations: Iterable[_installations.Installation],
        left_out: Mapping[str, Outcome] = types.MappingProxyType({}),
    ) -> None:
        self.series = series
        self.installations = {found.upstream: found for found in installations}
        self.series_of = {name: one for one in series for name in one.names()}
        self._left_out = dict(left_out)
        self._code: dict[str, types.CodeType] = {}
        self._patches: dict[str, _series.Patch] = {}
        self._apply_in_order()
        # A need in a later series is known to be unmet only afterwards.
        while unmet := {
            name: outcome
            for name in self.named(State.APPLIED)
            if (outcome := _unmet(self._patches[name], self.states))
        }:
            self._left_out |= unmet
            self._apply_in_order()

    def _apply_in_order(self) -> None:
        self.outcomes: dict[str, Outcome] = {}
        self.states: dict[str, State] = {}
        self.sources: dict[str, str] = {}
        for name in self.series_of:
            outcome = self.outcomes[name] = self._decide(name)
            self.states[name] = outcome.state
            self.sources.update(outcome.files)

    @classmethod
    def of_installed(cls) -> Plan:
        """The plan for this environment."""
        installations = filter(None, map(_installations.installed, _upstreams.ALL))
        skipped = Outcome(State.SKIPPED, "named in TORCH_ONNX_OVERLAY_SKIP")
        left_out = dict.fromkeys(_settings.skipped_names(), skipped)
        return cls(_series.every(), installations, left_out)

    def _decide(self, name: str) -> Outcome:
        series = self.series_of[name]
        if (found := self.installations.get(series.upstream)) is None:
            reason = f"{series.upstream.distribution} is not installed"
            return Outcome(State.NOT_NEEDED, reason)
        if name in self._left_out:
            return self._left_out[name]
        try:
            patch = self._patches[name] = series.load(name)
            return decide(patch, found.release, self.read, self.states)
        except (_diffs.PatchError, ValueError, SyntaxError, OSError) as error:
            return Outcome(State.CONFLICT, str(error))

    def named(self, state: State) -> list[str]:
        return [name for name, o in self.outcomes.items() if o.state is state]

    def may_concern(self, name: str, path: str) -> bool:
        """Whether the patch changes the path, or is too damaged to tell."""
        try:
            sources = self.series_of[name].load(name).sources
        except _diffs.PatchError:
            return True
        return path in sources or not sources

    def unknown_names_notes(self) -> list[str]:
        names = ", ".join(n for n in self._left_out if n not in self.series_of)
        return [f"TORCH_ONNX_OVERLAY_SKIP names no patch: {names}"] if names else []

    def untested_notes(self) -> list[str]:
        """A note for each project that has patches and is newer than any tested."""
        patched = {series.upstream for series in self.series_of.values()}
        found = (i for upstream, i in self.installations.items() if upstream in patched)
        return [note for one in found if (note := one.untested_note)]

    def file_name(self, path: str) -> str:
        """The name of a patched module's file, which does not exist.

        Under the stock name, tracebacks and `inspect` would show stock lines. Outside
        the stock folder, Dynamo would trace into the exporter.
        """
        return str(self._stock_file(path).with_suffix(_settings.PATCHED_SUFFIX))

    def code(self, path: str) -> types.CodeType:
        if path not in self._code:
            source, name = self.sources[path], self.file_name(path)
            self._code[path] = compile(source, name, "exec", dont_inherit=True)
        return self._code[path]

    def compiled(self, paths: Collection[str]) -> Plan:
        """This plan, less each patch that touches `paths` and breaks any file's syntax.

        Compiling is most of the overlay's cost, so it waits until a module is wanted.
        """
        try:
            for outcome in self.outcomes.values():
                if not outcome.files.keys().isdisjoint(paths):
                    for path in outcome.files:
                        self.code(path)
        except SyntaxError:
            left_out = {**self._left_out, **self._first_broken(path)}
            plan = Plan(self.series, self.installations.values(), left_out)
            return plan.compiled(paths)
        return self

    def _first_broken(self, path: str) -> dict[str, Outcome]:
        for name, outcome in self.outcomes.items():
            try:
                compile(outcome.files.get(path, ""), path, "exec", dont_inherit=True)
            except SyntaxError as error:
                reason = f"{path}: line {error.lineno} does not compile: {error.msg}"
                return {name: Outcome(State.CONFLICT, reason)}
        raise AssertionError(f"{path} compiles")

    def read(self, path: str) -> str | None:
        """A module's text, with the patches so far."""
        if path in self.sources:
            return self.sources[path]
        return _installations.read_source(self._stock_file(path))

    def _stock_file(self, path: str) -> pathlib.Path:
        for upstream, found in self.installations.items():
            if upstream.owns(path):
                return found.file(path)
        raise _diffs.PatchError("it is no module of an installed project")
