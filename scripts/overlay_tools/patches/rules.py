"""What a patch's trailers must say, and what makes it `ready` for upstream."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Sequence

from packaging import specifiers, version

from overlay_tools.patches import messages, store
from torch_onnx_overlay import _diffs, _series

# What the user sees on stock, the gravest first.
KINDS = {
    "wrong-result": "The model gives wrong results",
    "saving": "Saving loses or damages a file",
    "runtime-error": "The model does not load or run",
    "export-error": "The export fails",
    "interface": "Names, axes, opset or calls are not as asked",
    "diagnostics": "A fault goes unreported, or is badly explained",
    "speed": "The export is slow",
}
READY, DISCUSS, NEVER = STATES = ("ready", "discuss", "never")
MOST_READY_LINES = 150
_REQUIRED = ("Kind", "Releases", "Upstream")
_SINGLE = (*_REQUIRED, "Sent", "Fault-since", "Fixed-in")
_URL = (r"https://\S+", "a URL")
_FORMS = {
    "Kind": ("|".join(KINDS), f"one of {', '.join(KINDS)}"),
    "Upstream": (
        rf"{READY}|({DISCUSS}|{NEVER}), \S.*",
        f"`{READY}`, `{DISCUSS}, REASON` or `{NEVER}, REASON`",
    ),
    "Sent": _URL,
    "Report": _URL,
}
_KNOWN = {*_SINGLE, *_FORMS, "Error", "Needs", "Changes-test"}


def state(patch: _series.Patch) -> str:
    return (patch.trailer("Upstream") or "").partition(",")[0]


def reason(patch: _series.Patch) -> str:
    """Why the patch is not ready."""
    return (patch.trailer("Upstream") or "").partition(", ")[2]


def added_lines(patch: _series.Patch) -> int:
    return sum(len(_rows(diff, "+")) for diff in patch.sources.values())


@functools.cache  # each patch is compared with every other
def _rows(diff: str, sign: str) -> tuple[str, ...]:
    hunks = "".join(_diffs.hunks(diff).values())
    return tuple(row[1:] for row in hunks.split("\n") if row.startswith(sign))


def undeclared_needs(
    patch: _series.Patch, patches: Sequence[_series.Patch]
) -> Iterator[str]:
    """It uses what another patch defines, and so would fail with that one left out."""
    added = "\n".join(
        row for diff in patch.sources.values() for row in _rows(diff, "+")
    )
    declared = store.with_needs(patch.name)
    known = {name for p in patches if p.name in declared for name, _ in _definitions(p)}
    for other in (other for other in patches if other.name not in declared):
        for name, use in _definitions(other):
            if name not in known and re.search(use, added):
                yield f"it uses {name}, but does not need {other.name}, which adds that"


def _definitions(patch: _series.Patch) -> Iterator[tuple[str, str]]:
    """Each new module and top-level name, and the pattern of a use from elsewhere."""
    for path, diff in patch.sources.items():
        dotted = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        package, _, module = dotted.rpartition(".")
        if _diffs.creates(diff):
            namesake = rf"from (?!{package} )\w\S* import [\w, ]*\b{module}\b"
            yield module, rf"(?s)\A(?!.*{namesake}).*\b{module}\.\w"
            continue
        new, old = (
            set(
                re.findall(
                    r"(?m)^(?:def |class )?(\w+)(?:\(|:| =)",
                    "\n".join(_rows(diff, sign)),
                )
            )
            for sign in "+-"
        )
        for name in sorted(new - old):
            yield name, rf"\b{module}(_ops)?\.{name}\b"


def share(patches: Sequence[_series.Patch]) -> str:
    ready = [patch for patch in patches if state(patch) == READY]
    lines, total = (sum(map(added_lines, group)) for group in (ready, patches))
    return (
        f"{len(ready)} of {len(patches)} patches are ready for upstream "
        f"({len(ready) / max(len(patches), 1):.0%}). They hold {lines:,} of the "
        f"{total:,} added source lines ({lines / max(total, 1):.0%})."
    )


def sending_order(patches: Sequence[_series.Patch]) -> list[_series.Patch]:
    """Ready, unsent patches: the gravest and shortest first, after their needs."""
    waiting = {
        p.name: p for p in patches if state(p) == READY and not p.trailer("Sent")
    }
    kinds = {kind: rank for rank, kind in enumerate(KINDS)}
    ranked = sorted(
        waiting.values(),
        key=lambda p: (kinds.get(p.trailer("Kind") or "", len(kinds)), added_lines(p)),
    )
    names = (n for p in ranked for n in (*store.with_needs(*p.needs), p.name))
    return [waiting[name] for name in dict.fromkeys(names) if name in waiting]


def problems(patch: _series.Patch) -> Iterator[str]:
    """What is wrong with the message, without a look at upstream's sources."""
    if not messages.Message.parse(patch.message).body:
        yield "its message has no body"
    yield from _trailer_problems(patch)
    order = store.names()
    if order.count(patch.name) > 1:
        yield "another series has a patch of this name"
    for name in patch.needs:
        if name not in order[: order.index(patch.name)] + patch.later_needs:
            yield f"it needs {name}, which is not before it"
        elif state(patch) == READY:
            need = store.find(name)
            if state(need) != READY and not need.trailer("Fixed-in"):
                yield f"it is ready, but needs {name}, which is not"
    if state(patch) == READY and (lines := added_lines(patch)) > MOST_READY_LINES:
        yield f"it is ready, but adds {lines} source lines (at most {MOST_READY_LINES})"


def _trailer_problems(patch: _series.Patch) -> Iterator[str]:
    yield from (
        f"it has no {key} trailer" for key in _REQUIRED if not patch.values(key)
    )
    yield from (f"it repeats {key}" for key in _SINGLE if len(patch.values(key)) > 1)
    for key, value in patch.trailers:
        pattern, wanted = _FORMS.get(key, (".+", "some text"))
        if key not in _KNOWN:
            yield f"{key} is no known trailer"
        elif not re.fullmatch(pattern, value):
            yield f"{key} must be {wanted}, not {value!r}"
    try:
        if not store.served_versions(patch):
            yield "its trailers leave it no tested release"
    except (specifiers.InvalidSpecifier, version.InvalidVersion) as error:
        yield str(error)
