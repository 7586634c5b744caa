"""The project's real patches."""

import contextlib

import pytest

from overlay.tests import toys
from overlay_tools.patches import placement, store
from overlay_tools.running import children, releases

PATCHED = [series for series in store.SERIES if series.names()]


@pytest.mark.parametrize("series", PATCHED, ids=lambda s: s.upstream.name)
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


def right_exports():
    """The opsets at which a small attention block exports and agrees with eager."""
    import torch

    class Block(torch.nn.Module):
        def forward(self, x):
            x = torch.nn.functional.scaled_dot_product_attention(
                x, x, x, is_causal=True
            )
            first, second = x.flatten(1, 2).chunk(2, dim=-1)
            return (first.mean(-1, keepdim=True) * second.clamp(-1, 1)).softmax(-1)

    right, example, other = [], torch.randn(2, 2, 5, 8), torch.randn(3, 2, 7, 8)
    for opset in (17, 18, 20, 23):
        with contextlib.suppress(Exception):
            program = torch.onnx.export(
                Block().eval(),
                (example,),
                dynamic_shapes=({0: "batch", 2: "length"},),
                opset_version=opset,
                dynamo=True,
                verbose=False,
            )
            torch.testing.assert_close(program(other)[0], Block()(other))
            right.append(opset)
    return right


@pytest.fixture(scope="module")
def right_on_stock():
    return set(children.call(children.STOCK, right_exports))


@pytest.mark.parametrize("series", PATCHED, ids=lambda s: s.upstream.name)
def test_losing_a_whole_series_is_no_worse_than_stock(series, right_on_stock):
    found = children.call(children.without(series.names()), right_exports)
    assert set(found) >= right_on_stock != set()
