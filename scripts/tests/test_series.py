"""The project's real patches."""

import pytest

from overlay.tests import toys
from overlay_tools.patches import placement, store
from overlay_tools.running import releases


@pytest.mark.parametrize(
    "series", [s for s in store.SERIES if s.names()], ids=lambda s: s.upstream.name
)
def test_git_am_takes_the_series_on_the_newest_release(series, tmp_path):
    upstream = series.upstream
    found = releases.installation(upstream, upstream.tested[-1])
    plan = releases.plan([found])
    applied = [name for name in series.names() if plan.states[name] == "applied"]
    stock = {path: found.read(path) for path in plan.sources}
    toys.write(
        tmp_path, {path: text for path, text in stock.items() if text is not None}
    )
    toys.repository(tmp_path)
    # Upstream's existing tests are not at hand.
    patches = map(store.find, applied)
    tests = {
        f"--exclude={path}"
        for p in patches
        for path in p.diffs
        if path not in p.sources
    }
    toys.git(
        tmp_path, "am", "--keep-non-patch", *tests, *map(series.patch_file, applied)
    )
    for path, text in plan.sources.items():
        assert (tmp_path / path).read_text(encoding="utf-8") == text
    subjects = toys.git(tmp_path, "log", "--format=%s").splitlines()[:-1]
    assert len(subjects) == len(applied)


@pytest.mark.parametrize("patch", list(store.patches()), ids=lambda patch: patch.name)
def test_a_patch_carries_its_test(patch):
    assert placement.upstream_path(store.test_file(patch)) in patch.diffs
