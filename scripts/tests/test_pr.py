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
