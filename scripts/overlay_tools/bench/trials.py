"""Time one export, in a process of its own."""

from __future__ import annotations

import collections
import contextlib
import dataclasses
import pathlib
import resource
import signal
import sys
import tempfile
import time
import types
from collections.abc import Iterator
from typing import Any

# The outermost of these functions on the stack names the stage.
STAGES = {
    "_find_and_load": "imports",
    "from_torchlib": "registry",
    "_capture": "capture",
    "decompose_with_registry": "decompose",
    "insert_type_promotion_nodes": "promote",
    "_exported_program_to_onnx_program": "translate",
    "optimize": "optimize",
    "save": "save",
}
OTHER = "other"
STOCK, OVERLAID, LEGACY = MODES = ("stock", "overlaid", "dynamo=False")


@dataclasses.dataclass(frozen=True)
class Trial:
    model: str
    mode: str
    named_dims: bool = False
    torch: str | None = None  # another release than the running one


@dataclasses.dataclass(frozen=True)
class Measurement:
    """CPU seconds. `export` is the whole call, which writes the file."""

    export: float
    stages: dict[str, float]
    peak_megabytes: float
    nodes: int


@contextlib.contextmanager
def _time_by_stage() -> Iterator[dict[str, float]]:
    """Sample the stack. Wrapping the stages would import the exporter too early."""
    seconds: dict[str, float] = collections.defaultdict(float)
    last = time.process_time()

    def sample(_: int, frame: types.FrameType | None) -> None:
        nonlocal last
        stage = OTHER
        while frame:
            name, frame = frame.f_code.co_name, frame.f_back
            stage = STAGES.get(name, stage)
        before, last = last, time.process_time()
        seconds[stage] += last - before

    signal.signal(signal.SIGPROF, sample)
    signal.setitimer(signal.ITIMER_PROF, 0.01, 0.01)
    try:
        yield seconds
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        sample(0, None)


def measure(trial: Trial, path: pathlib.Path) -> Measurement:
    import torch

    from repro.models import full_size

    torch.set_num_threads(1)
    subject = full_size.build(trial.model)
    example = subject.signature.example()
    axes = subject.signature.dynamic_shapes(
        torch.export.Dim if trial.named_dims else str
    )
    options: dict[str, Any] = {"dynamo": trial.mode != LEGACY, "verbose": False}
    if trial.named_dims:
        options["dynamic_shapes"] = tuple(axes.values())
    elif any(axes.values()):
        options["dynamic_axes"] = axes

    with _time_by_stage() as stages:
        program = torch.onnx.export(
            subject.model,
            tuple(example.values()),
            str(path),  # dynamo=False takes no Path for a model above 2 GiB
            input_names=list(example),
            **options,
        )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    nodes = 0 if trial.mode == LEGACY else len(program.model.graph)
    return Measurement(sum(stages.values()), dict(stages), megabytes, nodes)


def run(trial: dict[str, Any]) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        found = measure(Trial(**trial), pathlib.Path(folder, "model.onnx"))
    return dataclasses.asdict(found)
