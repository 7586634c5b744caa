"""What scripts/bench measures by default, and the tables and the chart of it."""

from __future__ import annotations

import pathlib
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

MAIN = ("bert", "swin_t", "modernbert", "llama-16", "llama-48")
UNTUNED = ("resnet50", "mobilenet_v3_small", "gpt2", "tiny")
_NAMED_DIMS = [Trial("modernbert", mode, True, "2.8") for mode in (STOCK, OVERLAID)]
PLAN = (
    *(Trial(model, mode) for model in (*MAIN, "llama-4") for mode in MODES),
    *(Trial(model, mode) for model in UNTUNED for mode in (STOCK, OVERLAID)),
    Trial("llama-160", OVERLAID),
    *_NAMED_DIMS,
)


def _label(trial: Trial) -> str:
    notes = [trial.named_dims and "named Dims", trial.torch and f"torch {trial.torch}"]
    return ", ".join([trial.model, *(note for note in notes if note)])


def _by_model(results: Results) -> dict[str, dict[str, Measurement]]:
    models: dict[str, dict[str, Measurement]] = {}
    for trial, found in results.items():
        models.setdefault(_label(trial), {})[trial.mode] = found
    return models


def _pairs(results: Results) -> dict[str, tuple[Measurement, Measurement]]:
    return {
        label: (modes[STOCK], modes[OVERLAID])
        for label, modes in _by_model(results).items()
        if STOCK in modes and OVERLAID in modes
    }


def _speedups(results: Results) -> dict[str, float]:
    return {label: a.export / b.export for label, (a, b) in _pairs(results).items()}


def totals(results: Results) -> str:
    speedups = _speedups(results)
    rows = [
        [
            label,
            *(f"{modes[mode].export:.1f}" if mode in modes else "" for mode in MODES),
            f"{speedups[label]:.1f}x" if label in speedups else "",
        ]
        for label, modes in _by_model(results).items()
    ]
    return markdown.table(["model", *MODES, "stock / overlaid"], rows)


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
            *(["", ""] if trial.mode == LEGACY else [f"{found.save:.2f}", found.nodes]),
        ]
        for trial, found in results.items()
    ]
    return markdown.table(["model", "mode", "peak MiB", "saving", "nodes"], rows)


def text(results: Results) -> str:
    sections = {
        "Export, in CPU seconds": totals,
        "CPU seconds by stage": stages,
        "Memory, saving and graph size": resources,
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
