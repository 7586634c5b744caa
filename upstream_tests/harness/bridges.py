"""Let a test that was written for one torch release run on another."""

from __future__ import annotations

import enum
import functools
import inspect
from collections.abc import Callable
from typing import Any

import torch
from torch.testing._internal import common_utils


def add_hardware_classification() -> None:
    if not hasattr(common_utils, "HardwareClassification"):
        common_utils.HardwareClassification = enum.Enum(  # type: ignore[misc]
            "HardwareClassification", ["GENERIC", "ACCELERATOR", "CPU", "CUDA"]
        )


def add_hint_int() -> None:
    from torch.fx.experimental import symbolic_shapes

    if not hasattr(symbolic_shapes, "hint_int"):
        symbolic_shapes.hint_int = symbolic_shapes.guarding_hint_or_throw


def without_retired_arguments() -> Callable[..., Any]:
    """torch.onnx.export, taking `fallback=` on the releases that have dropped it."""
    export = torch.onnx.export
    if "fallback" in inspect.signature(export).parameters:
        return export

    @functools.wraps(export)
    def bridged(*args: Any, fallback: bool = False, **kwargs: Any) -> Any:
        return export(*args, **kwargs)

    return bridged
