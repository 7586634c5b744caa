import pytest

from overlay.tests import toys
from overlay_tools.pr import reproductions

AUTHOR = {"GIT_AUTHOR_NAME": "Sender", "GIT_AUTHOR_EMAIL": "sender@example.invalid"}
AUTHOR |= {key.replace("AUTHOR", "COMMITTER"): value for key, value in AUTHOR.items()}
MAIN = '\n\nif __name__ == "__main__":\n    TestOne().test_first()\n'


@pytest.fixture
def pr(project):
    test = project.root / "upstream_tests/pytorch/test/onnx/exporter/test_one.py"
    test.write_text(test.read_text() + MAIN)
    project("diff")
    return lambda *a, fails=False: project("pr", "one", *a, fails=fails, **AUTHOR)


def test_the_folder_is_ready_to_review_and_the_branch_is_made(project, pr):
    checkout = project.upstream()
    pr("--checkout", checkout)
    files = toys.snapshot(project.root / "build/pr/one")
    text = files["pull-request.md"].decode()
    assert [line for line in text.splitlines() if "[x]" in line] == ["- [x] Has tests"]
    assert "## AI disclosure\n\n**TO WRITE" in text
    assert "Proved" in text
    assert files["reproduction.py"] in files["issue.md"]
    assert b"ValueError: the stock answer" in files["issue.md"]
    assert b"Releases:" not in files["0001-one.patch"]
    log = toys.git(checkout, "log", "-1", "--format=%D|%an|%s")
    assert log == "HEAD -> onnx-one|Sender|[ONNX] Mend it\n"
    assert "may hold your own text" in pr(fails=True)


def test_a_merged_fix_is_reported(project, pr):
    checkout = project.upstream()
    toys.write(checkout, {toys.CORE: toys.edited("first")})
    assert "uncommitted changes" in pr("--checkout", checkout, fails=True)
    toys.git(checkout, "commit", "-qam", "The same fix")
    assert "has the fix already" in pr("--checkout", checkout)


def test_a_conflict_is_reported_and_leaves_the_checkout_as_it_was(project, pr):
    checkout = project.upstream()
    toys.write(checkout, {toys.CORE: toys.edited("first", "return 'theirs'")})
    toys.git(checkout, "commit", "-qam", "Another change")
    before = toys.git(checkout, "status"), toys.git(checkout, "branch", "-v")
    assert "one conflicts" in pr("--checkout", checkout, fails=True)
    assert (toys.git(checkout, "status"), toys.git(checkout, "branch", "-v")) == before


def test_lint_reports_the_changed_lines_only(project, pr):
    project.sync()
    project.edit("third", "assert  True")
    toys.git(project.vendor, "commit", "-qa", "--amend", "--no-edit")
    project("diff")
    findings = [s for s in pr(fails=True).splitlines() if s.startswith("- torch/")]
    assert [finding.split()[1:3] for finding in findings] == [
        [f"{toys.CORE}:13:", "S101"],
        [f"{toys.CORE}:13:", "needs"],
    ]


def test_a_reproduction_keeps_only_what_its_test_reaches():
    source = """
import os, sys
import json
def helper(): return os.sep
def unused(): return json
class ATest:
    def check(self): return helper()
    def test_a(self): unused()
    def test_a_b(self, size): self.check()
"""
    cut = reproductions.cut(source, "ATest", "test_a_b_size_2")
    assert all(word in cut for word in ("import os", "helper", "check", "test_a_b"))
    assert not any(word in cut for word in ("json", "unused", "test_a("))


def test_a_design_goes_to_an_issue_first_and_a_backport_nowhere(project, pr):
    project.reword("Upstream: ready", "Upstream: discuss, it changes a default")
    pr()
    files = toys.snapshot(project.root / "build/pr/one")
    assert "pull-request.md" not in files
    assert b"## To decide\n\n> it changes a default" in files["issue.md"]
    project.reword("discuss,", "never,")
    assert "is not for upstream: it changes" in pr(fails=True)


def test_the_sending_order_puts_needs_before_graver_patches(project):
    def patch(function, kind, rest="Upstream: ready"):
        change = toys.diff(toys.CORE, toys.edited(function))
        return toys.patch(change, trailers=f"Kind: {kind}\n{rest}")

    patches = {
        "crash": patch("first", "export-error"),
        "slow": patch("second", "speed"),
        "wrong": patch("third", "wrong-result", "Needs: slow\nUpstream: ready"),
        "design": patch("last", "wrong-result", "Upstream: discuss, it is large"),
    }
    toys.write_series(project.patches, patches)
    output = project("pr")
    rows = [line.split()[1] for line in output.splitlines() if line.startswith("|")]
    assert rows[2:] == ["slow", "wrong", "crash"]
    assert "3 of 4 patches are ready" in output
