"""Print the CPU seconds that this process has spent in the overlay's finder, by stage.

It runs as a script, so that nothing of ours is imported before torch is.
"""

import json
import sys
import time
from typing import Any

STAGES = ("imports torch", "trains", "exports")


class _Timed:
    """Stands in for the finder's method. An import inside another counts once."""

    def __init__(self, find_spec: Any) -> None:
        self._find_spec, self._is_inside = find_spec, False
        self.seconds = 0.0

    def __call__(self, *arguments: Any) -> Any:
        if self._is_inside:
            return self._find_spec(*arguments)
        self._is_inside, start = True, time.thread_time()
        try:
            return self._find_spec(*arguments)
        finally:
            self._is_inside = False
            self.seconds += time.thread_time() - start


def _main() -> None:
    from torch_onnx_overlay import _hook

    finder: Any = next(f for f in sys.meta_path if isinstance(f, _hook.Finder))
    timed = finder.find_spec = _Timed(finder.find_spec)
    import torch

    totals = [timed.seconds]
    model = torch.nn.Linear(2, 2)
    model(torch.ones(2)).sum().backward()
    torch.optim.SGD(model.parameters()).step()
    totals.append(timed.seconds)
    torch.onnx.export(model.eval(), (torch.ones(1, 2),), dynamo=True, verbose=False)
    print(json.dumps([*totals, timed.seconds]))


if __name__ == "__main__":
    _main()
