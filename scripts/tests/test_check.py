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


def test_using_what_another_patch_adds_takes_a_need(project):
    trailers = "Kind: speed\nReleases: >=2.8\nUpstream: ready"
    helper = toys.diff(toys.OTHER, f"def helper():\n    pass\n\n\n{toys.SOURCE}")
    use = toys.diff(toys.CORE, toys.edited("first", "return _other.helper()"))
    patches = {"base": helper, "one": use}
    toys.write_series(
        project.patches,
        {k: toys.patch(v, trailers=trailers) for k, v in patches.items()},
    )
    complaint = "one: it uses helper, but does not need base"
    assert complaint in project("check", "--no-types", fails=True)
    project.reword("Kind:", "Needs: base\nKind:")
    assert complaint not in project("check", "--no-types", fails=True)


@pytest.mark.parametrize("package", ["torch.onnx", "torch.fx"])
def test_a_module_of_the_same_name_in_another_package_takes_no_need(project, package):
    trailers = "Kind: speed\nReleases: >=2.8\nUpstream: ready"
    use = f"from {package} import _new\n    return _new.value"
    patches = {
        "base": toys.diff("torch/onnx/_new.py", "value = 1\n", old=None),
        "one": toys.diff(toys.CORE, toys.edited("first", use)),
    }
    toys.write_series(
        project.patches,
        {k: toys.patch(v, trailers=trailers) for k, v in patches.items()},
    )
    report = project("check", "--no-types", fails=True)
    assert ("one: it uses _new" in report) == (package == "torch.onnx")
