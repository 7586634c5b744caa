import hypothesis
from hypothesis import strategies as st

from overlay.tests import toys
from overlay_tools.patches import backports, hunks
from torch_onnx_overlay import _backports, _diffs, _series

LINES = st.sampled_from(
    ["\n", "    return the_same\n", *(f"line_number_{n}\n" for n in range(25))]
)
TEXTS = st.lists(LINES, min_size=1, max_size=40).map("".join)
SETTINGS = hypothesis.settings(
    derandomize=True, deadline=None, max_examples=120, database=None
)


def changed(data, text):
    lines = hunks.lines_of(text)
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(lines)))
        lines[start : start + data.draw(st.integers(0, 2))] = data.draw(
            st.lists(LINES, max_size=2)
        )
    return "".join(lines)


@SETTINGS
@hypothesis.given(TEXTS, st.data())
def test_a_diff_makes_its_text_whatever_it_reuses_or_suits(before, data):
    earlier, other = changed(data, before), changed(data, before)
    after = changed(data, earlier).removesuffix(data.draw(st.sampled_from(["", "\n"])))
    hypothesis.assume(before not in (earlier, after))
    known = hunks.diff("a.py", before, earlier)
    assert (
        _diffs.apply(hunks.diff("a.py", before, after, [known], [other]), before)
        == after
    )


@SETTINGS
@hypothesis.given(TEXTS, st.booleans(), st.data())
def test_a_backport_gives_back_the_diffs_that_it_was_made_for(text, is_new, data):
    first = changed(data, text)
    second = changed(data, first)
    hypothesis.assume(len({"", text, first, second}) == 4)
    before = None if is_new else text
    newer, older = ({"a.py": hunks.diff("a.py", before, t)} for t in (first, second))
    patch = _series.Patch(None, "one", toys.patch(), {})
    diffs = _backports.apply(backports._render(patch, newer, older), newer)
    assert _diffs.apply(diffs["a.py"], before) == second
