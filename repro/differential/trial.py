"""Export many programs as one model, and compare each with eager."""

from __future__ import annotations

import contextlib
import dataclasses
import enum
import io
from collections.abc import Sequence
from typing import Any

import onnx_ir as ir
import onnxruntime
import torch

from repro import errors
from torch_onnx_overlay import conformance

from .programs import Program

# Between operators, a tie is an accident and no decision.
_TOLERANCE = conformance.Tolerance(top_decision=False)
_DTYPES = {torch.float16, torch.float32, torch.float64, torch.bool, torch.uint8}
_DTYPES |= {torch.int8, torch.int16, torch.int32, torch.int64}


class Verdict(enum.Enum):
    PASS = "agree"
    WRONG = "wrong"
    REJECTED = "rejected by ONNX Runtime"
    REFUSED = "not exported"


@dataclasses.dataclass(frozen=True)
class Outcome:
    """``optimized`` says that the fault appears only with the optimizer on."""

    verdict: Verdict
    detail: str = ""
    optimized: bool = False


def eager(program: Program) -> list[torch.Tensor] | None:
    """The result, or None if there is none that an export could be held to."""
    copies = {name: value.clone() for name, value in program.tensors.items()}
    state = torch.get_rng_state()
    try:
        result = program.run(copies)
    except Exception:
        return None
    comparable = all(
        isinstance(t, torch.Tensor) and t.dtype in _DTYPES and t.layout == torch.strided
        for t in result
    )
    drew_random_numbers = not state.equal(torch.get_rng_state())
    return result if comparable and not drew_random_numbers else None


class _Batch(torch.nn.Module):
    def __init__(self, programs: Sequence[Program]) -> None:
        super().__init__()
        self.programs = programs

    def forward(self, inputs: list[dict[str, torch.Tensor]]) -> list[torch.Tensor]:
        # The clones keep the outputs of different programs apart.
        return [
            output.clone()
            for program, tensors in zip(self.programs, inputs, strict=True)
            for output in program.run(tensors)
        ]


def _failure(verdict: Verdict, error: BaseException, optimized: bool) -> Outcome:
    return Outcome(verdict, errors.root_cause(error)[:200], optimized)


def _judge(
    model: ir.Model, program: Program, inputs: slice, outputs: slice, optimized: bool
) -> Outcome:
    """Run one program's part of the model, so that no other can make it fail."""
    graph = model.graph
    part = ir.convenience.extract(graph, graph.inputs[inputs], graph.outputs[outputs])
    alone = ir.Model(part, ir_version=model.ir_version)
    alone.functions.update(model.functions)
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 4, 1
    feeds = {
        value.name: tensor.numpy()
        for value, tensor in zip(part.inputs, program.inputs.values(), strict=True)
    }
    try:
        serialized = ir.to_proto(alone).SerializeToString()
        session = onnxruntime.InferenceSession(serialized, options)
        actual = session.run(None, feeds)
    except Exception as error:  # ONNX Runtime's exceptions share no other base
        return _failure(Verdict.REJECTED, error, optimized)
    for wanted, got in zip(eager(program) or (), actual, strict=True):
        if problems := conformance.compare(wanted.numpy(), got, _TOLERANCE).problems:
            return Outcome(Verdict.WRONG, problems[0], optimized)
    return Outcome(Verdict.PASS)


def _judge_all(
    model: ir.Model, programs: Sequence[Program], optimized: bool
) -> list[Outcome]:
    outcomes, inputs, outputs = [], slice(0, 0), slice(0, 0)
    for program in programs:
        inputs = slice(inputs.stop, inputs.stop + len(program.inputs))
        outputs = slice(outputs.stop, outputs.stop + len(eager(program) or ()))
        outcomes.append(_judge(model, program, inputs, outputs, optimized))
    return outcomes


def _export(programs: Sequence[Program]) -> Any:
    inputs = [{name: t.clone() for name, t in p.inputs.items()} for p in programs]
    with contextlib.redirect_stderr(io.StringIO()):  # a failed capture prints its graph
        # Captured here, because torch.onnx.export would retry a failure with Dynamo.
        captured = torch.export.export(_Batch(programs), (inputs,), strict=False)
        return torch.onnx.export(captured, dynamo=True, optimize=False, verbose=False)


def run(programs: Sequence[Program]) -> list[Outcome]:
    """One outcome for each program.

    A batch that cannot be exported is halved. Failed exports are most of a search's
    time, so an operator whose first samples are all refused is not tried further.
    """
    optimized = False
    try:
        exported = _export(programs)
        plain = _judge_all(exported.model, programs, optimized)
        optimized = True
        exported.optimize()
        final = _judge_all(exported.model, programs, optimized)
    except Exception as error:
        if len(programs) == 1:
            return [_failure(Verdict.REFUSED, error, optimized)]
        half = len(programs) // 2
        first = run(programs[:half])
        one_operator = programs[0].name == programs[-1].name
        if one_operator and all(o.verdict is Verdict.REFUSED for o in first):
            return first[:1] * len(programs)
        return first + run(programs[half:])
    # A wrong number matters most, and after it the default setting.
    return [
        before if before.verdict in (Verdict.WRONG, after.verdict) else after
        for before, after in zip(plain, final, strict=True)
    ]
