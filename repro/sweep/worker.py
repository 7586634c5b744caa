"""Run the trials of one mode, in a new process: the overlay is chosen at start-up."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import gc
import json
import pathlib
import shutil
import sys
from importlib import metadata

import tqdm

from overlay_tools import ROOT
from overlay_tools.running import children

from . import isolation, results

_LIBRARIES = (
    "torch",
    "onnxscript",
    "onnxruntime",
    "transformers",
    "timm",
    "torchvision",
)


@dataclasses.dataclass(frozen=True)
class Job:
    mode: str
    models: list[str]  # empty for every architecture
    settings: results.Settings
    folder: str
    timeout: float
    tools: bool = False
    baseline: str | None = None  # the file of results whose graphs to time against
    resume: bool = False  # leave out what is stored as passing


def launch(job: Job, mode: children.Mode) -> int:
    """Run the job in a new interpreter, and return its exit code."""
    # It has one thread, without which a child forked from it could deadlock.
    arguments = ["-m", __name__, json.dumps(dataclasses.asdict(job))]
    return children.run(mode, arguments, cwd=ROOT).returncode


def _work(job: Job) -> None:
    # Imported here, so that the process that launches workers never loads torch.
    from repro.models import architectures

    try:
        names = [name for given in job.models for name in architectures.matching(given)]
    except ValueError as error:
        sys.exit(f"error: {error}")
    _warm_up(job)
    gc.freeze()  # or each child's collector walks, and so copies, the whole heap
    path = job.settings.file(pathlib.Path(job.folder), job.mode)
    names = names or list(architectures.ARCHITECTURES)
    if job.resume:
        stored = results.load(path).values()
        passed = {r.model for r in stored if r.verdict == results.Verdict.PASS}
        names = [name for name in names if name not in passed]
    libraries = _LIBRARIES + ("onnxslim", "openvino") * job.tools
    versions = {name: metadata.version(name) for name in libraries}
    tqdm.tqdm.monitor_interval = 0  # no thread, for the sake of fork
    progress = tqdm.tqdm(names, job.mode, disable=None)
    for name in progress:
        progress.set_postfix_str(name)
        folder = _folder(path, name)
        result = _trial(name, job, folder)
        if job.baseline:
            result.run_ratio = _run_ratio(result, job, folder, job.baseline)
        if job.tools and result.passed_cases:
            result.tools = _tools(name, job, folder)
        result.versions = versions
        results.append(path, result)
        progress.write(f"{job.mode}: {name}: {result.verdict.value}", sys.stderr)
    gc.unfreeze()


def _warm_up(job: Job) -> None:
    """Load once what each forked trial would otherwise load for itself."""
    import torch

    from repro.models import architectures
    from torch_onnx_overlay.conformance import check, record  # noqa: F401

    from . import timing, trial  # noqa: F401

    if job.tools:
        from . import downstream  # noqa: F401

    subject = architectures.build("llama")
    with contextlib.suppress(torch.onnx.OnnxExporterError):  # a trial would report it
        trial.export(subject, subject.signature.example(), results.Settings())


def _folder(path: pathlib.Path, name: str) -> pathlib.Path:
    return path.with_suffix("") / name.replace("/", "--")


def _trial(name: str, job: Job, folder: pathlib.Path) -> results.Result:
    from . import trial

    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    step = functools.partial(trial.run, name, job.settings, folder)
    try:
        return isolation.run(step, folder, job.timeout)
    except TimeoutError as error:
        return results.Result(name, results.Verdict.TIMEOUT, str(error))
    except ChildProcessError as error:
        return results.Result(name, results.Verdict.CRASH, str(error))


def _tools(name: str, job: Job, folder: pathlib.Path) -> dict[str, results.ToolResult]:
    from . import downstream

    found = {}
    for tool in downstream.TOOLS:
        step = functools.partial(downstream.run, tool, name, folder)
        try:
            found[tool] = isolation.run(step, folder, job.timeout)
        except (TimeoutError, ChildProcessError) as error:
            found[tool] = results.ToolResult(str(error))
    return found


def _run_ratio(
    result: results.Result, job: Job, folder: pathlib.Path, baseline: str
) -> float | None:
    """On the largest input that both graphs answer rightly, if there is one."""
    from . import replay, timing

    before = results.load(pathlib.Path(baseline)).get(result.model)
    if not before or not (right := {*before.passed_cases} & {*result.passed_cases}):
        return None
    inputs = max(
        (
            c.inputs
            for name, c in replay.cases(folder / "record").items()
            if name in right
        ),
        key=lambda arrays: sum(array.size for array in arrays.values()),
    )
    old = _folder(pathlib.Path(baseline), result.model) / "model.onnx"
    step = functools.partial(timing.ratio, old, folder / "model.onnx", inputs)
    return isolation.run(step, folder, job.timeout)


if __name__ == "__main__":
    fields = json.loads(sys.argv[1])
    _work(Job(**fields | {"settings": results.Settings(**fields["settings"])}))
