import json

import pytest

from overlay_tools.testing import comparison, testruns

SUITE = """from torch.onnx import _core
def test_third():
    assert _core.third() == "stock"
def test_always_fails():
    assert _core.last() == "other"
"""


def verdicts(project):
    report = json.loads((project.root / "build/compare/report.json").read_text())
    return {t["id"].rpartition("::")[2]: t["verdict"] for t in report["tests"]}


def add_patch(project, statement, message="Name: bad"):
    project.edit("third", statement)
    project.commit(f"[ONNX] A second patch\n\n{message}")
    project.write_test("bad", "def test_own():\n    assert 2 * 2 == 4\n")
    project("diff")


def test_each_test_gets_its_verdict(project):
    project.fetch_suites(project.upstream(SUITE))
    project("compare")
    assert verdicts(project) == {
        "test_first": "fixed",
        "test_third": "same-pass",
        "test_always_fails": "same-fail",
        "test_sum": "same-pass",
    }
    assert "the stock answer" in (project.root / "build/compare/report.md").read_text()


@pytest.mark.parametrize(
    "statement",
    ["return 'wrong'", "import os; os._exit(3)", "import time; time.sleep(600)"],
    ids=["wrong", "crash", "hang"],
)
def test_a_bad_patch_fails_the_comparison(project, statement):
    project.fetch_suites(project.upstream(SUITE))
    add_patch(project, statement)
    project("compare", "--overlaid-first", "--timeout=5", fails=True)
    assert verdicts(project)["test_third"] == "broken"
    assert verdicts(project)["test_first"] == "pass"


def test_a_declared_change_is_shown_and_allowed(project):
    project.fetch_suites(project.upstream(SUITE))
    add_patch(project, "return 'better'", "Name: bad\nChanges-test: test_third")
    assert "declared by bad" in project("compare", "-k", "third")
    assert verdicts(project) == {"test_third": "changed"}


def test_running_nothing_fails(project):
    assert "No test ran" in project("compare", "-k", "no_such_test", fails=True)


def test_a_run_in_the_wrong_mode_fails(project):
    hook = project.root / "overlay/torch_onnx_overlay/_hook.py"
    hook.write_text(
        hook.read_text().replace("if _settings.enabled() and", "if False and")
    )
    assert "was not overlaid" in project("compare", fails=True)


def test_a_named_patch_is_proved_or_can_be_retired(project):
    project.sync()
    add_patch(project, "return 'unseen by its test'")
    assert "all pass with one alone" in project("compare", "--patch", "one")
    assert "bad can be retired" in project("compare", "--patch", "bad", fails=True)


@pytest.mark.parametrize("options", [[], ["--overlaid-first", "--errors"]])
def test_an_error_trailer_must_quote_a_stock_failure(project, options):
    project.reword("Kind:", "Error: the stock answer\nError: _core.first()\nKind:")
    notes = [
        s for s in project("compare", *options, fails=True).splitlines() if "Error" in s
    ]
    assert notes == [
        "one: no stock failure of its tests shows its Error: _core.first()"
    ]


def test_leaving_a_patch_out_may_fail_its_test_but_break_no_other(project):
    project.fetch_suites(project.upstream(SUITE))
    project("compare", "--without", "one", "--overlaid-first")
    add_patch(project, "return 'stock' if first() == 'patched' else 'worse'")
    project("compare", "--without", "one", "--overlaid-first", fails=True)
    assert verdicts(project)["test_third"] == "broken"


def test_the_old_exporters_suite_has_to_be_fetched(project):
    project.fetch_suites(project.upstream(SUITE))
    assert "--pytorch-tests" in project("compare", "--old-exporter", fails=True)


@pytest.mark.parametrize("kind, is_problem", [("not exported", False), ("wrong", True)])
def test_a_program_of_the_old_exporter_may_fail_but_not_be_wrong(kind, is_problem):
    id = "harness/old_exporter.py::test_program[test_add]"
    results = {id: testruns.Result("failed", f"Failed: {kind}: Error")}
    (test,) = comparison.judge(results, results, {})
    assert (test.group, test.is_problem) == (comparison.OLD_EXPORTER, is_problem)
