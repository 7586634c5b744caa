"""Run the trials of one mode, in a new process: the overlay is chosen at start-up."""

from __future__ import annotations

import dataclasses
import gc
import json
import multiprocessing
import os
import pathlib
import subprocess
import sys
from collections.abc import Mapping
from importlib import metadata
from multiprocessing import connection

import tqdm

from . import results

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


def launch(job: Job, environment: Mapping[str, str]) -> int:
    """Run the job in a new interpreter, and return its exit code."""
    return subprocess.run(
        [sys.executable, "-m", __name__, json.dumps(dataclasses.asdict(job))],
        cwd=pathlib.Path(__file__).parents[2],
        # A child forked from a process with a thread pool can deadlock.
        env={**os.environ, "OMP_NUM_THREADS": "1", **environment},
        check=False,
    ).returncode


def _work(job: Job) -> None:
    # Imported here, so that the process that launches workers never loads torch.
    from . import catalogue

    try:
        for name in job.models:
            catalogue.require(name)
    except ValueError as error:
        sys.exit(f"error: {error}")
    _warm_up()
    gc.freeze()  # or each child's collector walks, and so copies, the whole heap
    path = job.settings.file(pathlib.Path(job.folder), job.mode)
    versions = {name: metadata.version(name) for name in _LIBRARIES}
    tqdm.tqdm.monitor_interval = 0  # no thread, for the sake of fork
    progress = tqdm.tqdm(
        job.models or list(catalogue.ARCHITECTURES), job.mode, disable=None
    )
    for name in progress:
        progress.set_postfix_str(name)
        result = _isolated(name, job, path.with_suffix("") / name.replace("/", "--"))
        result.versions = versions
        results.append(path, result)
        progress.write(f"{job.mode}: {name}: {result.verdict.value}", sys.stderr)
    gc.unfreeze()


def _warm_up() -> None:
    """Load once what each forked trial would otherwise load for itself."""
    import torch

    from . import catalogue, trial  # noqa: F401

    catalogue.build("llama")  # transformers imports its modelling code on first use
    model, shapes = torch.nn.Linear(2, 2).eval(), ({0: "batch"},)
    torch.onnx.export(
        model, (torch.ones(2, 2),), dynamic_shapes=shapes, dynamo=True, verbose=False
    )


def _isolated(name: str, job: Job, folder: pathlib.Path) -> results.Result:
    folder.mkdir(parents=True, exist_ok=True)
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_try, args=(name, job, folder, sender))
    process.start()
    sender.close()
    try:
        if receiver.poll(job.timeout):
            return receiver.recv()
        return results.Result(name, results.Verdict.TIMEOUT, f"over {job.timeout:g} s")
    except EOFError:
        process.join()
        detail = f"exit code {process.exitcode}"
        return results.Result(name, results.Verdict.CRASH, detail)
    finally:
        process.kill()
        process.join()


def _try(
    name: str, job: Job, folder: pathlib.Path, sender: connection.Connection
) -> None:
    from . import trial

    with (folder / "log").open("w") as log:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
    result = trial.run(name, job.settings, folder)
    sys.stdout.flush()
    sender.send(result)


if __name__ == "__main__":
    fields = json.loads(sys.argv[1])
    _work(Job(**fields | {"settings": results.Settings(**fields["settings"])}))
