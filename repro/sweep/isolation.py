"""Run a step in a forked process, where it can hang or crash on its own."""

from __future__ import annotations

import multiprocessing
import os
import pathlib
import sys
from collections.abc import Callable


def run[T](step: Callable[[], T], folder: pathlib.Path, timeout: float) -> T:
    """Return what `step` returns. It runs in `folder`, and prints to ``log`` there.

    Raises:
        TimeoutError: If it takes longer than `timeout` seconds.
        ChildProcessError: If its process ends without a result.
    """
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def child() -> None:
        os.chdir(folder)
        with pathlib.Path("log").open("a") as log:
            for descriptor in (1, 2):
                os.dup2(log.fileno(), descriptor)
        result = step()
        sys.stdout.flush()
        sender.send(result)

    process = context.Process(target=child)
    process.start()
    sender.close()
    try:
        if not receiver.poll(timeout):
            raise TimeoutError(f"over {timeout:g} s")
        return receiver.recv()
    except EOFError:
        process.join()
        raise ChildProcessError(f"exit code {process.exitcode}") from None
    finally:
        process.kill()
        process.join()
