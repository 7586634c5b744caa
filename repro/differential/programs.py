"""A program to try: a few Python statements, and the tensors that they start from."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Mapping
from typing import Any

import torch
from torch.utils import _pytree

_SCRIPT = '''\
"""{title}"""

import torch
import torch.nn.functional as F
from torch import inf, nan

{tensors}


class Model(torch.nn.Module):
    def forward({parameters}):
{steps}
        return x


model, inputs = Model().eval(), [{inputs}]
program = torch.onnx.export(model, tuple(inputs), dynamo=True, optimize={optimize})
expected = torch.utils._pytree.tree_leaves(model(*inputs))
torch.testing.assert_close(program(*inputs), expected, equal_nan=True)
'''


@dataclasses.dataclass(frozen=True, eq=False)
class Program:
    """The steps leave their result in ``x``.

    They are text, so that the script of a finding is exactly what was tried.
    With ``constant``, the tensors are weights, and the optimizer computes the result.
    """

    name: str
    tensors: Mapping[str, torch.Tensor]
    steps: tuple[str, ...]
    constant: bool = False

    @property
    def inputs(self) -> dict[str, torch.Tensor]:
        return {} if self.constant else self._used()

    def _used(self) -> dict[str, torch.Tensor]:
        words = set(re.findall(r"\w+", " ".join(self.steps)))
        return {name: value for name, value in self.tensors.items() if name in words}

    def run(self, inputs: Mapping[str, torch.Tensor]) -> list[torch.Tensor]:
        names: dict[str, Any] = {"torch": torch, "F": torch.nn.functional}
        names |= {"inf": torch.inf, "nan": torch.nan, **self.tensors, **inputs}
        exec("\n".join(self.steps), names)
        return _pytree.tree_leaves(names["x"])

    def script(self, title: str, optimize: bool) -> str:
        used = self._used()
        tensors = [f"{name.upper()} = {_literal(used[name])}" for name in used]
        steps = [f"{name} = {name.upper()}" for name in used if self.constant]
        steps += self.steps
        return _SCRIPT.format(
            title=title,
            tensors="\n".join(tensors),
            parameters=", ".join(["self", *self.inputs]),
            steps="\n".join(" " * 8 + step for step in steps),
            inputs=", ".join(self.inputs).upper(),
            optimize=optimize,
        )


def _literal(tensor: torch.Tensor) -> str:
    if not tensor.numel():
        return f"torch.empty({list(tensor.shape)}, dtype={tensor.dtype})"
    return f"torch.tensor({tensor.tolist()}, dtype={tensor.dtype})"
