"""Seeded random chains of operators, made of what the optimizer likes to rewrite."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator

import torch

from . import trial
from .programs import Program

_HOLES = {
    "N": "0 1 -1 2 3 -2 7 0.0 -0.0 1.0 0.5 -1.5 0.1 1e-8 1.000005 1e5",
    "D": "0 1 -1 -2",
    "K": "0 1 2 3 -1 -2",
    "B": "True False",
    "T": "torch.float32 torch.float64 torch.float16 torch.int64 torch.int32 torch.bool",
    "SHAPE": "-1 4,-1 2,-1 -1,4 4,2,-1 2,2,-1,2 1,-1,4",
    "MODE": "'floor' 'trunc'",
}
# Each step mostly follows one of its own family, because rewrites match such pairs.
_FAMILIES = [
    "x + N; x - N; N - x; x * N; x / N; x // N; x % N; -x;"
    "x + y; x * y; x - y; x.abs();"
    "x ** 2; x.add(y, alpha=N); torch.div(x, N, rounding_mode=MODE); x.sign()",
    "x.relu(); F.relu6(x); x.clamp(N, N); x.clamp(min=N); x.clamp(max=N);"
    "F.hardtanh(x, N, N); x.maximum(torch.tensor(N)); x.minimum(torch.tensor([[N]]));"
    "x.maximum(y); F.leaky_relu(x, N)",
    "x.reshape(SHAPE); x.transpose(D, D); x.unsqueeze(D); x.squeeze(); x.flatten(D);"
    "x.expand(2, *x.shape); x @ y; x.reshape(SHAPE) @ y.reshape(SHAPE);"
    "x.reshape(y.shape)",
    "x[K:]; x[..., :K]; x[::2]; x[K]; x.flip(D); x.roll(K, D); x.narrow(D, K, 2);"
    "torch.cat([x, y], D); torch.stack([x, x], D); x.split(3, D)[-1]; x.tril(K);"
    "F.pad(x, (K, K), value=N); x.diagonal(K); x.repeat_interleave(2, D);"
    "x.index_add(0, torch.arange(x.shape[0]), x); x.slice_scatter(x * 2, D)",
    "x.to(T); x > N; x == N; x.masked_fill(x > y, N); torch.where(x > N, x, N);"
    "x.floor(); x.round(); x * torch.full_like(x, N, dtype=T); x.any(D)",
    "x.sum(D, keepdim=B); x.mean(D, keepdim=B); x.amax(D, keepdim=B); x.cumsum(D);"
    "x.argmax(D); x.softmax(D); x.log_softmax(D); x.logsumexp(D); x.var(D);"
    "x.sort(D)[0]; x.log(); x.exp(); x.sqrt(); x.sigmoid(); x.tanh();"
    "F.normalize(x, dim=D)",
]


def _tensor(choice: random.Random, dtype: torch.dtype) -> torch.Tensor:
    # Quarters add and multiply exactly, so rounding seldom flips a later comparison.
    values = [choice.randint(-16, 16) / 4 for _ in range(16)]
    return torch.tensor(values).reshape(4, 4).to(dtype)


def _chain(name: str, choice: random.Random) -> Program:
    dtype = choice.choice([torch.float32] * 3 + [torch.float64, torch.int64])
    tensors = {"x": _tensor(choice, dtype), "y": _tensor(choice, dtype)}
    constant, length = choice.random() < 0.25, choice.randint(2, 6)
    program, family = Program(name, tensors, ("x = x.clone()",)), _FAMILIES[0]
    steps: tuple[str, ...] = ()
    for _ in range(4 * length):
        if not steps or choice.random() < 0.4:
            family = choice.choice(_FAMILIES)
        step = re.sub(
            rf"\b({'|'.join(_HOLES)})\b",
            lambda hole: choice.choice(_HOLES[hole[0]].split()),
            choice.choice(family.split(";")).strip(),
        )
        longer = Program(name, tensors, (*steps, f"x = {step}"), constant)
        if len(steps) < length and trial.eager(longer):
            program, steps = longer, longer.steps
    return program


def generate(count: int, seed: int) -> Iterator[Program]:
    for index in range(count):
        yield _chain(f"chain-{seed}-{index}", random.Random(f"{seed} {index}"))
