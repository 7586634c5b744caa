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
        [
            label,
            *map(_passing, both),
            ", ".join(worse(*both)) or "none",
            _mean_ratio(both[1]),
            *(
                " → ".join(
                    str(sum(getattr(r, n) > 0 for r in rs.values())) for rs in both
                )
                for n in ("ifs", "shape_checks")
            ),
        ]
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
            [
                "settings",
                "stock passes",
                "overlaid passes",
                "worse",
                "run time",
                "models with an If",
                "with a shape check",
            ],
            totals,
        ),
        "A cell gives the verdict on stock → overlaid, or one verdict for both.",
        markdown.table(["model", *runs], rows),
    ]
    for label, (stock, overlaid) in runs.items():
        if table := tools({"stock": stock, "overlaid": overlaid}):
            parts += [f"The tools, with the settings: {label}.", table]
    reasons = {
        f"{model} ({label})": found
        for label, both in runs.items()
        for model, found in worse(*both).items()
    }
    if reasons:
        parts.append(harms(reasons))
    if faults:
        rows = [[m, ", ".join(at), fault] for (m, fault), at in sorted(faults.items())]
        parts.append(markdown.table(["model", "settings", "fault when overlaid"], rows))
    return "\n\n".join(parts)


def listed(results: Results) -> str:
    """For the docs: the counts for each table of types, and what did not pass."""
    groups: dict[str, list[Result]] = {}
    for name, result in sorted(results.items()):
        groups.setdefault(name.partition(":")[0], []).append(result)
    unrun = (Verdict.NOT_BUILT, Verdict.HARNESS)
    counts = []
    for table, found in (*groups.items(), ("all", [*results.values()])):
        ran = sum(result.verdict not in unrun for result in found)
        passed = sum(result.verdict == Verdict.PASS for result in found)
        counts.append([table, len(found), ran, passed, f"{passed / max(ran, 1):.1%}"])
    faults = [
        [name, result.verdict.value, _shorten(result.detail)]
        for name, result in sorted(results.items())
        if result.verdict not in (Verdict.PASS, *unrun)
    ]
    left_out = [
        f"- {table}: {', '.join(names)}"
        for table, found in groups.items()
        if (names := [r.model.partition(":")[2] for r in found if r.verdict in unrun])
    ]
    parts = [
        f"Measured with {_versions([results])}.",
        markdown.table(["table", "tried", "run eagerly", "pass", "share"], counts),
        markdown.table(["model", "verdict", "fault"], faults),
        "The rules gave no model that runs eagerly and depends on its input for:",
        "\n".join(textwrap.fill(x, 100, subsequent_indent="  ") for x in left_out),
    ]
    return "\n\n".join(parts)


def harms(reasons: Mapping[str, Sequence[str]]) -> str:
    if not reasons:
        return "No model is worse when overlaid."
    rows = [[model, _shorten(why)] for model, found in reasons.items() for why in found]
    return markdown.table(["worse when overlaid", "why"], rows)


def tools(modes: Mapping[str, Results]) -> str:
    """For each tool, how many models it serves. Empty if the tools were not run."""
    rows: dict[str, dict[str, str]] = {}
    for mode, results in modes.items():
        tried = [result for result in results.values() if result.tools]
        for tool in tried[0].tools if tried else ():
            right = sum(len(r.tools[tool].right_cases) == r.cases for r in tried)
            fused = sum(sum(r.tools[tool].fusions.values()) for r in tried)
            cell = f"{right} of {len(tried)}" + f", {fused} fused nodes" * (fused > 0)
            rows.setdefault(tool, dict.fromkeys(modes, "not run"))[mode] = cell
    header = ["right in every case after", *modes]
    body = [[tool, *cells.values()] for tool, cells in rows.items()]
    return markdown.table(header, body) if rows else ""


def graphs(before: Results, after: Results) -> str:
    """Names, node counts and times, before and after."""
    rows = [
        [
            new.model,
            _shorten("; ".join(new.graph_differences(old))) or "none",
            f"{old.nodes} → {new.nodes}",
            f"{old.ifs} → {new.ifs}",
            f"{old.shape_checks} → {new.shape_checks}",
            f"{new.run_ratio:.2f}",
            f"{old.export_seconds:.1f} → {new.export_seconds:.1f}",
        ]
        for old, new in pairs(before, after)
        if new.run_ratio
    ]
    if not rows:
        return "No model runs in both modes."
    header = ["model", "differences", "nodes", "If", "shape checks", "run time"]
    table = markdown.table([*header, "export, CPU s"], rows)
    return f"{table}\n\nGeometric mean of the run-time ratios: {_mean_ratio(after)}"


def _mean_ratio(results: Results) -> str:
    ratios = [result.run_ratio for result in results.values() if result.run_ratio]
    return f"{statistics.geometric_mean(ratios):.2f}" if ratios else "not timed"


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
