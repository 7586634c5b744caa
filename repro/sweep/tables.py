"""Markdown tables of results."""

from __future__ import annotations

import re
import statistics
import textwrap
from collections.abc import Iterable, Mapping, Sequence

from overlay_tools import markdown

from .results import Result, Results, Verdict, pairs, worse


def verdicts(modes: Mapping[str, Results]) -> str:
    """One row for each model and one column for each mode, then the totals."""
    rows = []
    for model in _models(modes.values()):
        found = [results.get(model) for results in modes.values()]
        faults = [result.detail for result in found if result and result.detail]
        rows.append([model, *map(_verdict, found), _shorten("".join(faults[-1:]))])
    totals = [
        f"- {mode}: {_passing(results)} pass ({_versions([results])})"
        for mode, results in modes.items()
    ]
    return "\n".join(
        [markdown.table(["model", *modes, "last fault"], rows), "", *totals]
    )


def overview(runs: Mapping[str, tuple[Results, Results]]) -> str:
    """For the docs: stock beside overlaid, under each of several settings."""
    everything = [results for both in runs.values() for results in both]
    totals = [
        [label, *map(_passing, both), ", ".join(worse(*both)) or "none"]
        for label, both in runs.items()
    ]
    rows = [
        [model, *(_change(*(r.get(model) for r in both)) for both in runs.values())]
        for model in _models(everything)
    ]
    faults: dict[tuple[str, str], list[str]] = {}
    for label, (_, overlaid) in runs.items():
        for result in overlaid.values():
            if result.verdict != Verdict.PASS:
                fault = result.model, _shorten(result.detail)
                faults.setdefault(fault, []).append(label)
    parts = [
        f"Measured with {_versions(everything)}.",
        markdown.table(
            ["settings", "stock passes", "overlaid passes", "worse"], totals
        ),
        "A cell gives the verdict on stock → overlaid, or one verdict for both.",
        markdown.table(["model", *runs], rows),
    ]
    if faults:
        rows = [[m, ", ".join(at), fault] for (m, fault), at in sorted(faults.items())]
        parts.append(markdown.table(["model", "settings", "fault when overlaid"], rows))
    return "\n\n".join(parts)


def graphs(before: Results, after: Results) -> str:
    """Names, node counts and times, before and after."""
    rows, ratios = [], []
    for old, new in pairs(before, after):
        if old.run_seconds and new.run_seconds:
            ratios.append(new.run_seconds / old.run_seconds)
            rows.append(
                [
                    new.model,
                    _shorten("; ".join(new.graph_differences(old))) or "none",
                    f"{old.nodes} → {new.nodes}",
                    f"{old.run_seconds * 1e6:.0f} → {new.run_seconds * 1e6:.0f}",
                    f"{ratios[-1]:.2f}",
                    f"{old.export_seconds:.1f} → {new.export_seconds:.1f}",
                ]
            )
    if not rows:
        return "No model runs in both modes."
    header = ["model", "differences", "nodes", "run, µs", "ratio", "export, CPU s"]
    mean = statistics.geometric_mean(ratios)
    table = markdown.table(header, rows)
    return f"{table}\n\nGeometric mean of the run-time ratios: {mean:.3f}"


def _models(runs: Iterable[Results]) -> list[str]:
    return sorted({model for results in runs for model in results})


def _passing(results: Results) -> str:
    passed = sum(result.verdict == Verdict.PASS for result in results.values())
    return f"{passed} of {len(results)}"


def _versions(runs: Sequence[Results]) -> str:
    found = (r.versions.items() for results in runs for r in results.values())
    return ", ".join({f"{k} {v}": None for items in found for k, v in items})


def _verdict(result: Result | None) -> str:
    return result.verdict.value if result else "not run"


def _change(before: Result | None, after: Result | None) -> str:
    return " → ".join(dict.fromkeys(map(_verdict, (before, after))))


def _shorten(detail: str) -> str:
    without_folders = re.sub(r"(?<![\w.])(/[\w.+-]+)+/", "", detail)
    return textwrap.shorten(without_folders, 130, placeholder=" …")
