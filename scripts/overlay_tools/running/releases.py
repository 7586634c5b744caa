"""The sources of upstream's releases, and what the series do to them."""

from __future__ import annotations

import functools
import importlib.metadata
import pathlib
from collections.abc import Collection, Iterable

from overlay_tools.patches import store
from overlay_tools.running import environments
from torch_onnx_overlay import _installations, _planning, _upstreams

Installation = _installations.Installation


def installation(upstream: _upstreams.Upstream, release: str | None) -> Installation:
    """The named release, or else the installed one, or else the newest stable one."""
    installed = _installations.installed(upstream)
    if installed and release in (None, installed.version):
        return installed
    return _at(upstream, environments.unpacked(upstream.distribution, release))


def installed() -> list[Installation]:
    return list(filter(None, map(_installations.installed, _upstreams.ALL)))


@functools.cache
def at_hand(upstream: _upstreams.Upstream) -> list[Installation]:
    """The tested releases that need no download, oldest first."""
    folders = (environments.sources(upstream.distribution, v) for v in upstream.tested)
    found = [_at(upstream, f) for f in folders if environments.is_unpacked(f)]
    found += filter(None, [_installations.installed(upstream)])
    return sorted({one.release: one for one in found}.values(), key=lambda i: i.release)


def _at(upstream: _upstreams.Upstream, root: pathlib.Path) -> Installation:
    (found,) = importlib.metadata.distributions(path=[str(root)])
    return Installation(upstream, root, found.version)


def plan(
    found: Iterable[Installation], only: Collection[str] | None = None
) -> _planning.Plan:
    """The patches, or only some of them, applied to these projects."""
    skipped = _planning.Outcome(_planning.State.SKIPPED, "not chosen")
    others = [name for name in store.names() if only is not None and name not in only]
    return _planning.Plan(store.SERIES, found, dict.fromkeys(others, skipped))


def before(whole: _planning.Plan, name: str) -> _planning.Reader:
    """Reads the modules as a patch of the plan found them."""
    order = list(whole.outcomes)
    return plan(whole.installations.values(), order[: order.index(name)]).read
