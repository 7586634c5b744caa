"""Keep each operator's verdicts, count them, and list the operators that fail."""

from __future__ import annotations

import collections
import json
import pathlib
import textwrap
from collections.abc import Iterable

from overlay_tools import markdown

from .programs import Program
from .trial import Outcome, Verdict

# For "static" and "dynamic", a verdict's name and its cause. Empty without a sample.
Result = dict[str, tuple[str, str]]
Results = dict[str, Result]
_GRAVEST_FIRST = [Verdict.WRONG, Verdict.REJECTED, Verdict.REFUSED, Verdict.PASS]


def gravest(tried: Iterable[tuple[Program, Outcome]]) -> Result:
    """The worst verdict with static shapes, and the worst with dynamic ones."""
    ordered = sorted(tried, key=lambda pair: -_GRAVEST_FIRST.index(pair[1].verdict))
    return {p.shapes: (o.verdict.name, o.detail) for p, o in ordered}


def verdict(result: Result) -> Verdict:
    found = (Verdict[name] for name, _ in result.values())
    return min(found, key=_GRAVEST_FIRST.index, default=Verdict.PASS)


def load(path: pathlib.Path) -> Results:
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def save(results: Results, path: pathlib.Path) -> None:
    path.write_text(json.dumps(results, indent=1), encoding="utf-8")


def summary(results: Results) -> str:
    """An operator counts once, under the worst verdict of its samples."""
    rows = {
        shapes: [Verdict[r[shapes][0]] for r in results.values() if shapes in r]
        for shapes in ("static", "dynamic")
    }
    rows["both"] = [verdict(result) for result in results.values() if result]
    counts = {shapes: collections.Counter(found) for shapes, found in rows.items()}
    return markdown.table(
        ["shapes", "tried", *(v.value for v in Verdict)],
        ([s, n.total(), *(n[v] for v in Verdict)] for s, n in counts.items()),
    )


def failures(results: Results) -> str:
    """A section for each verdict, which names its operators."""
    sections = collections.defaultdict(list)
    for name, result in sorted(results.items()):
        if (worst := verdict(result)) is not Verdict.PASS:
            dynamic_only = result["static"][0] == Verdict.PASS.name
            title = worst.value + ", with dynamic shapes only" * dynamic_only
            sections[title[0].upper() + title[1:]].append(name)
    return "\n\n".join(
        f"### {title}\n\n" + textwrap.fill(", ".join(f"`{n}`" for n in names), 100)
        for title, names in sorted(sections.items())
    )
