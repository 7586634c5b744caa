"""Export many programs as one model, and compare each with eager."""

from __future__ import annotations

import contextlib
import dataclasses
import enum
import io
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx_ir as ir
import onnxruntime
import torch

from repro import errors
from torch_onnx_overlay import conformance

from .programs import Program

# Between operators, a tie is an accident and no decision.
_TOLERANCE = conformance.Tolerance(top_decision=False)
_NO_OPTIMIZATION = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
_DTYPES = {torch.float16, torch.float32, torch.float64, torch.bool, torch.uint8}
_DTYPES |= {torch.int8, torch.int16, torch.int32, torch.int64}
_DTYPES |= {torch.complex64, torch.complex128}
# These need sorted values or a permutation, which a grown tensor does not hold.
_ORDERED = re.compile(r"searchsorted|bucketize|embedding_bag|histogram")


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


def portable(value: object) -> bool:
    """Whether it is a tensor that NumPy can carry to ONNX Runtime and back."""
    return (
        isinstance(value, torch.Tensor)
        and value.dtype in _DTYPES
        and value.layout == torch.strided
    )


def _array(tensor: torch.Tensor) -> np.ndarray:
    """An ONNX model has complex numbers as pairs."""
    tensor = tensor.resolve_conj().resolve_neg()
    return (torch.view_as_real(tensor) if tensor.is_complex() else tensor).numpy()


def eager(program: Program) -> list[torch.Tensor] | None:
    """The result, or None if there is none that an export could be held to."""
    copies = {name: value.clone() for name, value in program.tensors.items()}
    state = torch.get_rng_state()
    try:
        result = program.run(copies)
    except Exception:
        return None
    comparable = all(map(portable, result))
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


def _cases(program: Program, declared: Sequence[ir.Value]) -> list[Program]:
    """The program, and its larger form if both the model and eager take that."""
    if not program.dynamic or _ORDERED.search(program.name):
        return [program]
    grown = program.grown()
    fits = all(
        not isinstance(dim, int) or dim == size
        for value, tensor in zip(declared, grown.inputs.values(), strict=True)
        for dim, size in zip(value.shape or (), tensor.shape, strict=False)
    )
    same_outputs = len(eager(grown) or ()) == len(eager(program) or ())
    return [program, grown] if fits and same_outputs else [program]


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
    if not optimized:
        options.graph_optimization_level = _NO_OPTIMIZATION
    for case in _cases(program, part.inputs):
        feeds = {
            value.name: _array(tensor)
            for value, tensor in zip(part.inputs, case.inputs.values(), strict=True)
        }
        try:
            serialized = ir.to_proto(alone).SerializeToString()
            actual = onnxruntime.InferenceSession(serialized, options).run(None, feeds)
        except Exception as error:  # ONNX Runtime's exceptions share no other base
            if case is not program and "shape check" in str(error):
                break  # the capture holds for some sizes only, and the model says so
            return _failure(Verdict.REJECTED, error, optimized)
        for wanted, got in zip(eager(case) or (), actual, strict=True):
            problems = conformance.compare(_array(wanted), got, _TOLERANCE).problems
            if problems:
                where = "" if case is program else "at twice the size: "
                return Outcome(Verdict.WRONG, where + problems[0], optimized)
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
    shapes = [
        {
            name: dict.fromkeys(range(t.dim()), torch.export.Dim.AUTO)
            if p.dynamic
            else None
            for name, t in p.inputs.items()
        }
        for p in programs
    ]
    declared = (shapes,) if any(inputs) else None  # no shapes without a tensor
    with contextlib.redirect_stderr(io.StringIO()):  # a failed capture prints its graph
        # Captured here, because torch.onnx.export would retry a failure with Dynamo.
        captured = torch.export.export(
            _Batch(programs), (inputs,), dynamic_shapes=declared, strict=False
        )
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
