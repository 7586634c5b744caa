"""The sources of upstream's releases, and what the series do to them."""

from __future__ import annotations

import importlib.metadata
from collections.abc import Collection

from overlay_tools import environments
from torch_onnx_overlay import _planning, _series, _upstreams


def installation(
    upstream: _upstreams.Upstream, release: str | None
) -> _upstreams.Installation:
    """The named release, or else the installed one, or else the newest."""
    if release is None and (installed := upstream.installed()):
        return installed
    root = environments.unpacked(upstream.distribution, release or upstream.tested[-1])
    (found,) = importlib.metadata.distributions(path=[str(root)])
    return _upstreams.Installation(root, found.version)


def plan(
    series: _series.Series,
    found: _upstreams.Installation,
    only: Collection[str] | None = None,
) -> _planning.Plan:
    """The series, or only some of its patches, applied and compiled."""
    skipped = _planning.Outcome(_planning.State.SKIPPED, "not chosen")
    others = [name for name in series.names() if only is not None and name not in only]
    result = _planning.Plan(series, found, dict.fromkeys(others, skipped))
    return result.compiled(result.sources)
