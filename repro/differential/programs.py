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
{imports}
{tensors}


class Model(torch.nn.Module):
    def forward({parameters}):
{steps}
        return x


model, inputs = Model().eval(), [{inputs}]
shapes = [dict.fromkeys(range(x.dim()), torch.export.Dim.{axes}) for x in inputs]
options = dict(dynamic_shapes=shapes or None, optimize={optimize})
program = torch.onnx.export(model, tuple(inputs), dynamo=True, **options)
for inputs in [inputs{others}]:
    expected = torch.utils._pytree.tree_leaves(model(*inputs))
    expected = [torch.view_as_real(x) if x.is_complex() else x for x in expected]
    torch.testing.assert_close(program(*inputs), expected, equal_nan=True)
'''


@dataclasses.dataclass(frozen=True, eq=False)
class Program:
    """The steps leave their result in ``x``.

    They are text, so that the script of a finding is exactly what was tried.
    With ``constant``, the tensors are weights, and the optimizer computes the result.
    With ``dynamic``, every axis that the steps do not fix is dynamic.
    """

    name: str
    tensors: Mapping[str, torch.Tensor]
    steps: tuple[str, ...]
    constant: bool = False
    dynamic: bool = False

    @property
    def shapes(self) -> str:
        return "dynamic" if self.dynamic else "static"

    def grown(self) -> Program:
        """With each axis of two or more doubled, and filled from the same values."""
        generator = torch.Generator().manual_seed(0)

        def grow(tensor: torch.Tensor) -> torch.Tensor:
            shape = [size * 2 if size > 1 else size for size in tensor.shape]
            picks = torch.randint(max(tensor.numel(), 1), shape, generator=generator)
            # Changed a little, because the order of equal values is often unspecified.
            scale = 1 - torch.rand(shape, generator=generator) / 100
            values = tensor.take(picks)
            return (
                values * scale.to(values.dtype)
                if values.is_floating_point()
                else values
            )

        tensors = {name: grow(tensor) for name, tensor in self.tensors.items()}
        return dataclasses.replace(self, tensors=tensors)

    @property
    def inputs(self) -> dict[str, torch.Tensor]:
        return {} if self.constant else self._used()

    def _used(self) -> dict[str, torch.Tensor]:
        words = set(re.findall(r"\w+", " ".join(self.steps)))
        return {name: value for name, value in self.tensors.items() if name in words}

    def _imports(self) -> str:
        adapted = any("samples." in step for step in self.steps)
        return "from repro.differential import samples\n" * adapted

    def run(self, inputs: Mapping[str, torch.Tensor]) -> list[torch.Tensor]:
        names: dict[str, Any] = {"torch": torch, "F": torch.nn.functional}
        exec(self._imports(), names)
        names |= {"inf": torch.inf, "nan": torch.nan, **self.tensors, **inputs}
        exec("\n".join(self.steps), names)
        return _pytree.tree_leaves(names["x"])

    def script(self, title: str, optimize: bool) -> str:
        used = self._used()
        tensors = [f"{name.upper()} = {_literal(used[name])}" for name in used]
        steps = [f"{name} = {name.upper()}" for name in used if self.constant]
        steps += self.steps
        grown = self.grown().inputs.values()
        return _SCRIPT.format(
            title=title,
            imports=self._imports(),
            axes="AUTO" if self.dynamic else "STATIC",
            others=f", [{', '.join(map(_literal, grown))}]" * self.dynamic,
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
