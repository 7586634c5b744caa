"""Stock results beside overlaid ones: each test's verdict, and the reports."""

from __future__ import annotations

import collections
import dataclasses
import json
import pathlib
from collections.abc import Mapping

from overlay_tools import markdown
from overlay_tools.patches import store
from overlay_tools.testing import suites, testruns

VERDICTS = ("fixed", "broken", "changed", "same-pass", "same-fail", "skipped", "pass")
OURS, OLD_EXPORTER = "regression tests", "programs of dynamo=False"


@dataclasses.dataclass(frozen=True)
class Test:
    id: str
    stock: str
    overlaid: str
    verdict: str
    detail: str

    @property
    def group(self) -> str:
        if self.id.startswith(store.test_id(suites.OLD_EXPORTER)):
            return OLD_EXPORTER
        folders = self.id.split("/")
        return " ".join(folders[1:3]) if folders[0] == "suites" else OURS

    @property
    def is_problem(self) -> bool:
        """Upstream's tests may fail on stock too. Ours must pass overlaid."""
        if self.group == OLD_EXPORTER and self.overlaid == "failed":
            # A program may be refused, as on stock, but never come out wrong.
            return self.verdict == "broken" or self.detail.startswith("Failed: wrong")
        fails = self.group == OURS and self.overlaid in ("failed", "missing")
        return self.verdict == "broken" or fails


def judge(
    stock: Mapping[str, testruns.Result],
    overlaid: Mapping[str, testruns.Result],
    changes: Mapping[str, str],
    *,
    stock_ran_all: bool = True,
) -> list[Test]:
    """`changes` names the patch that declares a change, by a part of the test's id."""
    missing = testruns.Result("missing", "the test gave no result")
    not_run = missing if stock_ran_all else testruns.Result("not run")
    tests = []
    for id in sorted({*stock, *overlaid}):
        before, after = stock.get(id, not_run), overlaid.get(id, missing)
        verdict, detail = _verdict(before.outcome, after.outcome), after.message
        if verdict == "fixed":
            detail = before.message
        patch = next((name for part, name in changes.items() if part in id), None)
        if verdict == "broken" and patch and id.startswith("suites/"):
            verdict, detail = "changed", f"declared by {patch}: {detail}"
        tests.append(Test(id, before.outcome, after.outcome, verdict, detail))
    return tests


def _verdict(stock: str, overlaid: str) -> str:
    if stock == "passed":
        return "same-pass" if overlaid == "passed" else "broken"
    if overlaid == "passed":
        return "pass" if stock == "not run" else "fixed"
    if overlaid == "skipped":
        return "skipped"
    return "broken" if stock in ("skipped", "not run") else "same-fail"


@dataclasses.dataclass(frozen=True)
class Comparison:
    versions: dict[str, str]
    patches: list[str]
    tests: list[Test]
    notes: list[str]
    ok: bool

    @classmethod
    def load(cls, folder: pathlib.Path) -> Comparison:
        data = json.loads((folder / "report.json").read_text(encoding="utf-8"))
        del data["counts"]
        return cls(**data | {"tests": [Test(**test) for test in data["tests"]]})

    def save(self, folder: pathlib.Path) -> None:
        data = {"counts": self.counts()} | dataclasses.asdict(self)
        (folder / "report.json").write_text(
            json.dumps(data, indent=1), encoding="utf-8"
        )
        (folder / "report.md").write_text(self.report(), encoding="utf-8")

    def counts(self) -> dict[str, collections.Counter[str]]:
        counts: dict[str, collections.Counter[str]] = {}
        for test in self.tests:
            counts.setdefault(test.group, collections.Counter())[test.verdict] += 1
        return counts

    def summary(self) -> str:
        counts = self.counts()
        seen = {test.verdict for test in self.tests}
        columns = [v for v in VERDICTS if v in seen or v == "broken"]
        rows = [
            [group, *(count[v] for v in columns)] for group, count in counts.items()
        ]
        versions = ", ".join(f"{k} {v}" for k, v in self.versions.items())
        title = f"{versions}, {len(self.patches)} patches applied"
        return "\n\n".join(
            [title, markdown.table(["tests", *columns], rows), *self.notes]
        )

    def report(self) -> str:
        sections = ["# Stock beside overlaid", self.summary()]
        for verdict in ("broken", "changed", "fixed", "same-fail"):
            if rows := [(t.id, t.detail) for t in self.tests if t.verdict == verdict]:
                sections += [f"## {verdict}", markdown.table(["test", "failure"], rows)]
        return "\n\n".join(sections) + "\n"
