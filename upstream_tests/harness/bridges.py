"""Let a test that was written for one torch release run on another."""

from __future__ import annotations

import enum

from torch.testing._internal import common_utils


def install() -> None:
    if not hasattr(common_utils, "HardwareClassification"):
        common_utils.HardwareClassification = enum.Enum(  # type: ignore[misc]
            "HardwareClassification", ["GENERIC", "ACCELERATOR", "CPU", "CUDA"]
        )
