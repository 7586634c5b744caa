import shutil

import pytest

from overlay.tests import toys
from torch_onnx_overlay import _upstreams

OLDER = toys.SOURCE.replace("def first():", "def first(old=None):")


def test_sync_then_diff_changes_no_byte(project):
    before = toys.snapshot(project.patches)
    project.sync()
    assert (project.vendor / toys.CORE).read_text() == toys.edited("first")
    project("diff", "--check")
    project("diff")
    assert toys.snapshot(project.patches) == before


def test_a_commit_becomes_a_patch_that_carries_its_test(project):
    project.sync()
    project.edit("third")
    project.commit("[ONNX] Mend thé third\n\nWhy.\n\nName: third\nReleases: >=2.8")
    assert "out of date" in project("diff", "--check", fails=True)
    assert "third has no test yet" in project("diff")
    project.write_test("third", "# the test\n")
    project("diff", "--check", fails=True)
    project("diff")
    assert (
        project.patches / "pytorch/series"
    ).read_text() == "one.patch\nthird.patch\n"
    assert "Mend thé third" in (project.root / "docs/patches.md").read_text()

    checkout = project.upstream()
    files = [project.patches / f"pytorch/{name}.patch" for name in ("one", "third")]
    toys.git(checkout, "am", "--keep-non-patch", *files)
    assert toys.git(checkout, "log", "-1", "--format=%s") == "[ONNX] Mend thé third\n"
    assert (checkout / "test/onnx/exporter/test_third.py").read_text() == "# the test\n"
    assert (checkout / toys.CORE).read_text() == (
        project.vendor / toys.CORE
    ).read_text()


@pytest.mark.parametrize("committed", [False, True])
def test_sync_refuses_to_overwrite_edits_and_force_keeps_them(project, committed):
    project.sync()
    project.edit("third", "return 'precious'")
    if committed:
        project.commit("An edit")
    assert "unsaved edits" in project.sync(fails=True)
    assert "precious" in (project.vendor / toys.CORE).read_text()
    project.sync("--force")
    assert "precious" not in (project.vendor / toys.CORE).read_text()
    assert "precious" in toys.git(project.vendor, "show", f"backup:{toys.CORE}")


def test_diff_does_not_undo_a_pulled_change(project):
    project.sync()
    file = project.patches / "pytorch/one.patch"
    file.write_text(file.read_text().replace('return "patched"', 'return "pulled"'))
    assert "run scripts/sync" in project("diff")
    assert "pulled" in file.read_text()


def test_a_backport_is_merged_and_leaves_the_patch_alone(project):
    project.add_release("torch", "2.9.0", OLDER)
    before = (project.patches / "pytorch/one.patch").read_bytes()
    assert "does not match" in project("matrix", "--quick", "2.9", fails=True)
    project.sync()
    assert "one: merged" in project.sync("--torch", "2.9")
    project("diff")
    assert (project.patches / "pytorch/one.patch").read_bytes() == before
    assert (project.patches / "pytorch/backports/one/2.9.patch").exists()
    project("matrix", "--quick", "2.9", "2.16")


def test_a_new_release_stops_on_a_conflict_and_older_ones_keep_their_diffs(project):
    project.add_release("torch", "2.99.0", toys.edited("first", "return 'theirs'"))
    project.sync()
    assert "one conflicts" in project.sync("--torch", "2.99", fails=True)
    assert "still to resolve" in project.sync("--continue", fails=True)
    assert "resolve one" in project("diff", fails=True)
    toys.write(project.vendor, {toys.CORE: toys.edited("first", "return 'both'")})
    project.sync("--continue")
    project("diff")
    assert "'both'" in (project.patches / "pytorch/one.patch").read_text()
    project("matrix", "--quick", "2.16", "2.99")


def test_suites_come_sparse_from_a_git_url_at_the_installed_revision(project):
    upstream = project.upstream(test="# as released\n")
    revision = toys.git(upstream, "rev-parse", "HEAD").strip()
    toys.write(project.folder, {"site/torch/version.py": f"git_version = {revision!r}"})
    toys.write(upstream, {"test/onnx/exporter/test_api.py": "# later\n"})
    toys.git(upstream, "commit", "-qam", "Later")
    project.fetch_suites(upstream.as_uri())
    assert toys.snapshot(project.root / "upstream_tests/suites/pytorch/2.16") == {
        "test/onnx/exporter/test_api.py": b"# as released\n"
    }


def test_a_source_that_is_not_there_is_an_error(project):
    others = ["--onnxscript-tests", "none", "--onnx-ir-tests", "none"]
    output = project("sync", "--pytorch-tests", "nowhere", *others, fails=True)
    assert "git fetch failed" in output


def test_backport_carries_a_patch_everywhere_and_stores_what_differs(project):
    project.sync()
    project.edit("last")
    toys.git(project.vendor, "commit", "-qa", "--amend", "--no-edit")
    project("diff")
    for version in _upstreams.PYTORCH.tested[:-1]:
        is_old = version in ("2.8.0", "2.9.0")
        project.add_release("torch", version, OLDER if is_old else toys.SOURCE)
    project("backport")
    project("matrix", "--quick")
    (backport,) = project.patches.glob("pytorch/backports/one/*")
    assert backport.name == "2.9.patch"
    assert "first" in backport.read_text() and "last" not in backport.read_text()

    # An edit of the shared hunk reaches the old releases too.
    core = (project.vendor / toys.CORE).read_text()
    toys.write(
        project.vendor, {toys.CORE: core.rpartition('"patched"')[0] + '"later"\n\n\n'}
    )
    toys.git(project.vendor, "commit", "-qa", "--amend", "--no-edit")
    project("diff")
    project.sync("--torch", "2.8")
    core = (project.vendor / toys.CORE).read_text()
    assert all(word in core for word in ("old=None", '"patched"', '"later"'))


def test_a_pre_release_becomes_the_home_and_still_gets_later_edits(project):
    module = "onnxscript/__init__.py"
    change = toys.diff(module, toys.edited("first"))
    patches = {"two": toys.patch(change, trailers="Releases: >=0.7.2")}
    toys.write_series(project.patches, patches, "onnxscript")
    nightly = _upstreams.ONNXSCRIPT.tested[-1]
    project.add_release("onnxscript", nightly, toys.edited("first", "return 'theirs'"))
    assert "two conflicts" in project("backport", "two", fails=True)
    toys.write(project.vendor, {module: toys.edited("first", "return 'both'")})
    project("backport", "--continue")
    assert (project.vendor / module).read_text() == toys.edited("first")

    toys.write(
        project.vendor, {module: toys.edited("last", source=toys.edited("first"))}
    )
    toys.git(project.vendor, "commit", "-qa", "--fixup=HEAD^")
    toys.git(
        project.vendor,
        "-c",
        "sequence.editor=true",
        "rebase",
        "-i",
        "--autosquash",
        "stock",
    )
    project("diff")
    project.sync("--onnxscript", nightly)
    both = toys.edited("first", "return 'both'")
    assert (project.vendor / module).read_text() == toys.edited("last", source=both)


def test_patches_that_add_neighbouring_lines_apply_without_each_other(project):
    project.sync()
    for name in ("a", "b"):
        other = (project.vendor / toys.OTHER).read_text()
        other = other.replace("def third", f"{name} = 1\ndef third")
        toys.write(project.vendor, {toys.OTHER: other})
        project.commit(f"Add {name}\n\nName: {name}")
    project("diff")
    project("matrix", "--quick", "2.16")


def test_an_edit_of_upstreams_test_is_kept_and_run_and_ours_is_added_to_it(project):
    path, main = (
        "test/onnx/exporter/test_api.py",
        '\n\nif __name__ == "__main__":\n    pass\n',
    )
    test = "from torch.onnx import _core\n\n\ndef test_api():\n"
    test += '    assert _core.first() == "stock"\n' + "    assert _core\n" * 3
    checkout = project.upstream(test + main)
    project.fetch_suites(checkout)
    toys.write(project.vendor, {path: test.replace("stock", "patched") + main})
    toys.git(project.vendor, "commit", "-qa", "--amend", "--no-edit")
    ours = project.root / "upstream_tests/pytorch/test/onnx/exporter"
    (ours / "test_api").mkdir()
    (ours / "test_one.py").rename(ours / "test_api/test_one.py")
    project("diff")
    project("compare")

    before = toys.snapshot(project.patches)
    shutil.rmtree(project.root / "upstream_tests/suites")
    project.sync()
    project("diff")
    assert toys.snapshot(project.patches) == before

    toys.git(checkout, "am", project.patches / "pytorch/one.patch")
    merged = (checkout / path).read_text()
    assert merged.startswith(test.replace("stock", "patched") + "\n\nclass TestOne:")
    assert merged.endswith(f'"the stock answer")\n{main}')
