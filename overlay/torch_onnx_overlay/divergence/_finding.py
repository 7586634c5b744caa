"""What a search reports."""

from __future__ import annotations

import dataclasses
import pathlib
import re
from collections.abc import Mapping, Sequence

import torch

_FRAME = re.compile(r'File "(.+)", line (\d+), in .+\n\s*(.*)')
_TORCH = pathlib.Path(torch.__file__).parent


@dataclasses.dataclass(frozen=True)
class Divergence:
    """Where an export first departs from the model. Print it."""

    stage: str  # the one at fault
    problem: str
    node: torch.fx.Node
    rows: Sequence[Mapping[str, object]]  # the node at each stage

    @property
    def source(self) -> str:
        """The innermost line of the model's code, as opposed to torch's."""
        frames = _FRAME.findall(self.node.meta.get("stack_trace") or "")
        own = [f for f in frames if not pathlib.Path(f[0]).is_relative_to(_TORCH)]
        return "{}:{}: {}".format(*(own or frames)[-1]) if frames else "unknown"

    def __str__(self) -> str:
        lines = [
            f"First divergence: {self.node.name} ({self.node.target})",
            f"At fault: {self.stage}",
            f"Problem: {self.problem}",
            f"Source: {self.source}",
            "",
            *_columns(self.rows),
        ]
        return "\n".join(lines)


def _columns(rows: Sequence[Mapping[str, object]]) -> list[str]:
    cells = [[*map(str, line)] for line in (rows[0], *(r.values() for r in rows))]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, line, widths)).rstrip() for line in cells]


def shape_text(sizes: Sequence[object]) -> str:
    return f"({', '.join(map(str, sizes))})"
