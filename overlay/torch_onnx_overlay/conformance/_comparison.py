"""Compare one output with what was expected of it."""

from __future__ import annotations

import dataclasses
import math
from typing import Any, NamedTuple

import ml_dtypes
import numpy as np

from . import _errors

# Elements compared at a time: the temporaries stay in cache at any size.
_BLOCK = 1 << 16


class _Precision(NamedTuple):
    rtol: float
    atol: float  # as a share of the output's typical magnitude
    tie: float  # two scores this close, relatively, are a tie and no decision


_PRECISIONS = {
    "float64": _Precision(1e-7, 1e-8, 1e-13),
    "float32": _Precision(1e-3, 1e-4, 8e-6),
    "float16": _Precision(1e-2, 1e-2, 1e-2),
    "bfloat16": _Precision(5e-2, 5e-2, 5e-2),
}


@dataclasses.dataclass(frozen=True)
class Tolerance:
    """A float passes when ``|actual - expected| <= atol + rtol * |expected|``.

    ``None`` chooses by the output's dtype and, for ``atol``, its typical magnitude.
    Integers and booleans are always compared exactly.
    """

    rtol: float | None = None
    atol: float | None = None
    top_decision: bool = True

    def __post_init__(self) -> None:
        for name, value in (("rtol", self.rtol), ("atol", self.atol)):
            if value is not None and not 0 <= value < math.inf:
                raise _errors.ConformanceError(
                    f"{name} must be finite and not negative, not {value}"
                )


DEFAULT_TOLERANCE = Tolerance()


@dataclasses.dataclass(frozen=True)
class Comparison:
    """``worst_error`` is the largest absolute difference; infinite if there is none
    to take, as between two shapes."""

    worst_error: float
    problems: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return not self.problems


def compare(
    expected: Any, actual: Any, tolerance: Tolerance = DEFAULT_TOLERANCE
) -> Comparison:
    """Compare two arrays' shape, dtype, NaN positions, values and top decisions."""
    expected, actual = np.asarray(expected), np.asarray(actual)
    mismatches = tuple(
        f"{what} is {got}, expected {wanted}"
        for what, wanted, got in (
            ("shape", list(expected.shape), list(actual.shape)),
            ("dtype", expected.dtype, actual.dtype),
        )
        if wanted != got
    )
    if mismatches:
        return Comparison(math.inf, mismatches)
    if expected.size == 0:
        return Comparison(0.0)
    if expected.dtype.kind == "c":
        return compare(
            np.stack([expected.real, expected.imag], axis=-1),
            np.stack([actual.real, actual.imag], axis=-1),
            dataclasses.replace(tolerance, top_decision=False),
        )
    if "float" not in expected.dtype.name:
        return _compare_exactly(expected, actual)
    # Infinities and NaN are data here, and arithmetic on them is deliberate.
    with np.errstate(invalid="ignore", over="ignore"):
        return _compare_floats(expected, actual, tolerance)


def _compare_exactly(expected: np.ndarray, actual: np.ndarray) -> Comparison:
    differs = expected != actual
    if not differs.any():
        return Comparison(0.0)
    errors = np.abs(expected[differs].astype(float) - actual[differs].astype(float))
    where = _describe(expected, actual, int(differs.argmax()))
    # Neighbouring 64-bit integers can round to the same float.
    return Comparison(
        max(float(errors.max()), 1.0),
        (f"{errors.size} of {expected.size} values differ, first {where}",),
    )


def _compare_floats(
    expected: np.ndarray, actual: np.ndarray, tolerance: Tolerance
) -> Comparison:
    precision = _precision(expected.dtype)
    flat_expected, flat_actual = expected.reshape(-1), actual.reshape(-1)
    rtol = precision.rtol if tolerance.rtol is None else tolerance.rtol
    atol = tolerance.atol
    if atol is None:
        atol = precision.atol * _typical_magnitude(flat_expected)
        if precision.atol:  # near zero, float16's steps are wider than that
            atol = max(atol, float(ml_dtypes.finfo(expected.dtype).smallest_subnormal))

    worst = worst_beyond = 0.0
    beyond = moved_nans = worst_index = 0
    for start in range(0, expected.size, _BLOCK):
        wanted = _widen(flat_expected[start : start + _BLOCK])
        got = _widen(flat_actual[start : start + _BLOCK])
        errors = np.abs(got - wanted)
        allowed = atol + rtol * np.abs(wanted)
        if not np.isfinite(errors.max()):
            moved_nans += int(np.count_nonzero(np.isnan(wanted) != np.isnan(got)))
            errors[np.isnan(errors)] = 0  # NaN on a side, or the same infinity on both
            allowed[~np.isfinite(wanted)] = 0
        worst = max(worst, float(errors.max()))
        bad = np.flatnonzero(errors > allowed)
        if bad.size:
            beyond += bad.size
            index = int(bad[errors[bad].argmax()])
            if errors[index] > worst_beyond:
                worst_beyond, worst_index = float(errors[index]), start + index

    problems = []
    if moved_nans:
        worst = math.inf
        problems.append(f"NaN positions differ in {moved_nans} of {expected.size}")
    if beyond:
        problems.append(
            f"{beyond} of {expected.size} values beyond tolerance, "
            f"worst {_describe(expected, actual, worst_index)}"
        )
    if tolerance.top_decision and expected.ndim:
        changed = _changed_decisions(expected, actual, precision.tie)
        if changed:
            rows = expected.size // expected.shape[-1]
            problems.append(f"top decision changed in {changed} of {rows} rows")
    return Comparison(worst, tuple(problems))


def _precision(dtype: np.dtype) -> _Precision:
    if dtype.name in _PRECISIONS:
        return _PRECISIONS[dtype.name]
    step = float(ml_dtypes.finfo(dtype).eps)  # 8 bits or fewer: allow one step
    return _Precision(step, 0.0, step)


def _widen(values: np.ndarray) -> np.ndarray:
    return values if values.itemsize >= 4 else values.astype(np.float32)


def _typical_magnitude(flat: np.ndarray) -> float:
    """The median magnitude, within bounds that follow the output's own range."""
    blocks = (flat[start : start + _BLOCK] for start in range(0, flat.size, _BLOCK))
    largest = max(_magnitudes(block).max(initial=0) for block in blocks)
    # Small values beside large ones carry the rounding of the large ones, as in the
    # tail of a sigmoid. An output of zeros alone has no scale of its own.
    floor = min(float(largest), 0.01) or 0.01
    sample = _magnitudes(flat[:: flat.size // 4096 | 1])
    if not sample.size:
        return floor
    # Mask values such as -1e9 may be the majority, and must excuse nothing.
    ceiling = 100 * max(float(np.quantile(sample, 0.01, method="lower")), 1)
    return min(max(float(np.median(sample)), floor), ceiling)


def _magnitudes(values: np.ndarray) -> np.ndarray:
    values = np.abs(_widen(values))
    return values[np.isfinite(values) & (values > 0)]


def _changed_decisions(expected: np.ndarray, actual: np.ndarray, tie: float) -> int:
    """Count the rows along the last axis whose largest score is now another one."""
    width = expected.shape[-1]
    expected, actual = expected.reshape(-1, width), actual.reshape(-1, width)
    step = max(1, _BLOCK // width)
    changed = 0
    for start in range(0, len(expected), step):
        wanted = _widen(expected[start : start + step])
        rows = np.arange(len(wanted))
        best = wanted[rows, wanted.argmax(axis=1)]
        chosen = wanted[rows, _widen(actual[start : start + step]).argmax(axis=1)]
        # Rounding noise follows the size of a row's values, even where the best is 0.
        noise = tie * np.maximum(np.abs(best), _typical_magnitude(wanted.reshape(-1)))
        changed += int(np.count_nonzero(best - chosen > noise))
    return changed


def _describe(expected: np.ndarray, actual: np.ndarray, flat_index: int) -> str:
    index = np.unravel_index(flat_index, expected.shape)
    position = [int(i) for i in index]
    return f"at {position}: {actual[index]!s}, expected {expected[index]!s}"
