import subprocess

import hypothesis
import pytest
from hypothesis import strategies as st

from overlay.tests import toys
from torch_onnx_overlay import _diffs

# Few distinct lines, so that contexts repeat, and some that look like a diff's own.
LINES = st.sampled_from([*"abcdefgh", "", " a", "-- a", "++ b", "@@", "\\", "é", "\f"])


@st.composite
def edits(draw, lines):
    lines = list(lines)
    for _ in range(draw(st.integers(0, 3))):
        start = draw(st.integers(0, len(lines)))
        lines[start : start + draw(st.integers(0, 2))] = draw(
            st.lists(LINES, max_size=3)
        )
    return lines


@st.composite
def versions(draw):
    """The text that a diff is made from, its result, and the text that it meets."""
    old = draw(st.lists(LINES, min_size=draw(st.sampled_from([1, 25])), max_size=40))
    ends = st.sampled_from(["\n"] * 5 + [""])
    end = draw(ends)
    new = "\n".join(draw(edits(old))) + draw(ends)
    return "\n".join(old) + end, new, "\n".join(draw(edits(old))) + end


@hypothesis.settings(max_examples=300, derandomize=True, deadline=None, database=None)
@hypothesis.given(versions())
@hypothesis.example(("a", "a\na", "a\na"))
def test_agrees_with_git_apply(tmp_path_factory, texts):
    old, new, target = texts
    hypothesis.assume(old != new)
    folder = tmp_path_factory.mktemp("git")
    toys.write(folder, {"a/f": old, "b/f": new, "f": target})
    git = ["git", "-C", folder, "-c", "apply.whitespace=nowarn"]
    command = [*git, "diff", "--no-index", "--no-prefix", "a/f", "b/f"]
    diff = subprocess.run(command, capture_output=True).stdout
    refused = subprocess.run(
        [*git, "apply"], input=diff, capture_output=True
    ).returncode
    theirs = (folder / "f").read_bytes().decode()
    try:
        ours = _diffs.apply(diff.decode(), target)
    except _diffs.PatchError as error:
        # Where the context matches twice, git takes the nearer place and we refuse.
        ambiguous = "more than once" in str(error) or "overlaps" in str(error)
        # git finds an unterminated last line anywhere, and joins the next line to it.
        joined = (theirs + old).count("\n") < (target + new).count("\n")
        assert refused or ambiguous or joined
    else:
        assert not refused
        assert ours == theirs


def test_finds_a_hunk_at_any_offset_and_reverses_it():
    new = toys.edited("third")
    diff, prefix = toys.diff("f", new), "# moved\n" * 500
    assert _diffs.apply(diff, prefix + toys.SOURCE) == prefix + new
    assert _diffs.apply(diff, prefix + new, reverse=True) == prefix + toys.SOURCE


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (toys.SOURCE.replace("for third", "for  third"), "does not match"),
        (toys.SOURCE * 2, "more than once"),
        (None, "is gone"),
    ],
)
def test_refuses_without_exact_and_unique_context(source, cause):
    with pytest.raises(_diffs.PatchError, match=cause):
        _diffs.apply(toys.diff("f", toys.edited("third")), source)
