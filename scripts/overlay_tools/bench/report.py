"""What scripts/bench measures by default, and the tables and the chart of it."""

from __future__ import annotations

import pathlib
import statistics
from collections.abc import Mapping

from overlay_tools import markdown
from overlay_tools.bench.trials import (
    LEGACY,
    MODES,
    OTHER,
    OVERLAID,
    STAGES,
    STOCK,
    Measurement,
    Trial,
)

Results = Mapping[Trial, Measurement]

UNTUNED = ("llama1b", "qwen2-28", "mpnet", "gpt2", "vit", "regnet_y_400mf")
OTHERS = ("bert", "mobilenet_v2", "llama-16", "llama-4", "tiny")
PLAN = (
    *(Trial(model, mode) for model in (*UNTUNED, *OTHERS) for mode in MODES),
    # dynamo=False fails on this one.
    *(Trial("llama1b-bf16", mode) for mode in (STOCK, OVERLAID)),
    Trial("llama-160", OVERLAID),
)


def _label(trial: Trial) -> str:
    notes = [trial.named_dims and "named Dims", trial.torch and f"torch {trial.torch}"]
    return ", ".join([trial.model, *(note for note in notes if note)])


def _by_model(results: Results) -> dict[str, dict[str, Measurement]]:
    models: dict[str, dict[str, Measurement]] = {}
    for trial, found in results.items():
        models.setdefault(_label(trial), {})[trial.mode] = found
    return models


def totals(results: Results) -> str:
    rows = []
    ratios: dict[str, list[float]] = {STOCK: [], LEGACY: []}
    for label, modes in _by_model(results).items():
        row = [label, *(f"{modes[m].export:.1f}" if m in modes else "" for m in MODES)]
        for mode, untuned in ratios.items():
            if not {mode, OVERLAID} <= modes.keys():
                row.append("")
                continue
            ratio = modes[mode].export / modes[OVERLAID].export
            row.append(f"{ratio:.1f}x")
            untuned += [ratio] * (label in UNTUNED)
        rows.append(row)
    if all(len(untuned) == len(UNTUNED) for untuned in ratios.values()):
        means = (f"{statistics.geometric_mean(x):.2f}x" for x in ratios.values())
        rows.append(["geometric mean of the untuned", "", "", "", *means])
    header = ["model", *MODES, *(f"{mode} / overlaid" for mode in ratios)]
    return markdown.table(header, rows)


def stages(results: Results) -> str:
    names = [*STAGES.values(), OTHER]
    rows = [
        [_label(trial), trial.mode, *(f"{found.stages.get(n, 0):.2f}" for n in names)]
        for trial, found in results.items()
        if trial.mode != LEGACY
    ]
    return markdown.table(["model", "mode", *names], rows)


def resources(results: Results) -> str:
    rows = [
        [
            _label(trial),
            trial.mode,
            f"{found.peak_megabytes:.0f}",
            "" if trial.mode == LEGACY else found.nodes,
        ]
        for trial, found in results.items()
    ]
    return markdown.table(["model", "mode", "peak MiB", "nodes"], rows)


def text(results: Results) -> str:
    sections = {
        "Export, in CPU seconds": totals,
        "CPU seconds by stage": stages,
        "Memory and graph size": resources,
    }
    return "\n\n".join(f"### {k}\n\n{table(results)}" for k, table in sections.items())


def chart(results: Results, path: pathlib.Path) -> None:
    import matplotlib
    from matplotlib import figure

    axes = figure.Figure(figsize=(6.4, 3.6), layout="constrained").subplots()
    for mode in MODES:
        points = sorted(
            (int(trial.model.removeprefix("llama-")), found.export)
            for trial, found in results.items()
            if trial.model.startswith("llama-") and trial == Trial(trial.model, mode)
        )
        axes.plot([x for x, _ in points], [y for _, y in points], "o-", label=mode)
    axes.set(xlabel="layers of a Llama of width 256", ylabel="CPU seconds to export")
    axes.set(xlim=(0, None), ylim=(0, None))
    axes.legend()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "bench"}):
        axes.figure.savefig(path, metadata={"Date": None, "Creator": None})
