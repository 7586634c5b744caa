import pytest

from overlay.tests import toys


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("Upstream: ready", "Sent: no", "no Upstream trailer"),
        ("Upstream: ready", "Upstream: never", "`never, REASON`"),
        ("Kind: wrong-result", "Kind: bad", "Kind must be one of"),
        ("Kind:", "Fixes: 1\nKind:", "Fixes is no known trailer"),
        ("Kind:", "Needs: absent\nKind:", "needs absent"),
        ("Kind:", "Fixed-in: 2.16\nKind:", "must apply to 2.16.0"),
        (">=2.8", "soon", "soon"),
    ],
)
def test_a_bad_trailer_is_named(project, old, new, complaint):
    project.reword(old, new)
    assert complaint in project("check", "--no-types", fails=True)


def amend(project, statement):
    project.sync()
    project.edit("third", statement)
    toys.git(project.vendor, "commit", "-qa", "--amend", "--no-edit")
    project("diff")


def test_a_ready_patch_is_short(project):
    amend(project, "\n    ".join(["print()"] * 149))
    assert "1 of 1 patches are ready" in project("check", "--no-types")
    project.edit("second", "print()")
    toys.git(project.vendor, "commit", "-qa", "--amend", "--no-edit")
    project("diff")
    assert "adds 151 source lines" in project("check", "--no-types", fails=True)


def test_types_are_checked_on_added_lines_and_not_on_upstreams(project):
    amend(project, "return len(3)")
    (error, *_, count) = project("check", fails=True).splitlines()
    assert error.startswith(f"one: {toys.CORE}:13: ") and error.endswith("[arg-type]")
    assert count == "1 problems."
