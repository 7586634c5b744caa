"""Check the patches' form: trailers, readiness, tests, upstream's lint, and types."""

from __future__ import annotations

import argparse
from collections.abc import Iterator

from overlay_tools import ToolError
from overlay_tools.patches import placement, rules, store
from overlay_tools.pr import lint
from overlay_tools.running import releases
from overlay_tools.testing import suites, typecheck
from torch_onnx_overlay import _planning, _series


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="a patch or a series (default: all)"
    )
    parser.add_argument("--no-types", action="store_true", help="do not run mypy")


def run(args: argparse.Namespace) -> int:
    patches = list(map(store.find, store.expanded(args.names)))
    everything = list(store.patches())
    found = [
        (patch.name, text)
        for patch in patches
        for text in (*_problems(patch), *rules.undeclared_needs(patch, everything))
    ]
    if not args.no_types:
        names = {patch.name for patch in patches}
        errors = typecheck.problems(releases.plan(releases.installed()))
        found += [(name, text) for name, text in errors if name in names]
    if not args.names:
        found += [(file, "it belongs to no patch") for file in _strays(patches)]
    for name, text in found:
        print(f"{name}: {text}")
    print(f"{rules.share(patches)}\n{len(found)} problems.")
    return int(bool(found))


def _problems(patch: _series.Patch) -> list[str]:
    if found := list(rules.problems(patch)):
        return found
    try:
        return [*_source_problems(patch), *_import_problems(patch)]
    except ToolError as error:
        return [str(error)]


def _source_problems(patch: _series.Patch) -> list[str]:
    upstream, is_ready = patch.series.upstream, rules.state(patch) == rules.READY
    version = upstream.tested[-1] if is_ready else store.home_version(patch)
    found = releases.installation(upstream, version)
    outcome = releases.plan([found], store.with_needs(patch.name)).outcomes[patch.name]
    if outcome.state is not _planning.State.APPLIED:
        return [f"it must apply to {version}: {outcome.state.value}, {outcome.reason}"]
    return lint.check(patch).problems


def _import_problems(patch: _series.Patch) -> Iterator[str]:
    """An addition to a test of upstream's can use only what that file imports."""
    file = store.test_file(patch)
    path = placement.upstream_path(file)
    host = suites.upstream_file(patch.series.upstream, path, None)
    if host and not placement.is_addition(file):
        yield f"its test would replace upstream's {path}"
    elif host:
        lacking = placement.imports(file.read_text("utf-8")) - placement.imports(host)
        yield from (f"its test has `{s}`, which {path} lacks" for s in sorted(lacking))


def _strays(patches: list[_series.Patch]) -> list[str]:
    claimed = {placement.find(patch) for patch in patches}
    claimed |= {patch.series.patch_file(patch.name) for patch in patches}
    claimed |= {file for patch in patches for file in patch.backports().values()}
    files = [
        file
        for series in store.SERIES
        for file in (
            *series.file.parent.rglob("*.patch"),
            *(store.TESTS / series.upstream.name).rglob("*.py"),
        )
    ]
    return [str(file) for file in sorted(files) if file not in claimed]
