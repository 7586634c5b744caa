import hypothesis
import ml_dtypes
import numpy as np
import pytest
from hypothesis.extra import numpy as arrays

from torch_onnx_overlay.conformance import ConformanceError, Tolerance, compare

NAN, INF = float("nan"), float("inf")
seeded = hypothesis.settings(derandomize=True, deadline=None, max_examples=60)


def f32(*values):
    return np.array(values, np.float32)


@pytest.mark.parametrize(
    ("expected", "actual", "problem"),
    [
        (f32(1, 2), f32(1, 2.01), "1 of 2 values beyond tolerance, worst at [1]"),
        (f32(1, 1), f32([1, 1]), "shape is [1, 2], expected [2]"),
        (f32(1, 2), np.array([1.0, 2.0]), "dtype is float64, expected float32"),
        (f32(1, 2), f32(1, NAN), "NaN positions"),
        (f32(NAN, 2), f32(1, 2), "NaN positions"),
        (f32(INF), f32(3e38), "beyond tolerance"),
        (f32(INF), f32(-INF), "beyond tolerance"),
        (f32(1, 1.0001), f32(1.0001, 1), "top decision changed in 1 of 1 rows"),
        (f32(1e-5, 2e-5), f32(0, 1e-5), "beyond tolerance"),
        (f32(-1e9, -1e9, -1e9, 1), f32(-1e9, -1e9, -1e9, 1.1), "beyond tolerance"),
        (f32(1e-7, 2e-7), f32(5e-7, 10e-7), "2 of 2 values beyond tolerance"),
        (f32(1e-30, 0), f32(1e-30, 1e-31), "beyond tolerance"),
        (np.float16([1e-4] * 9), np.float16([6e-5] * 9), "9 of 9 values beyond"),
        (np.array([2**62]), np.array([2**62 + 1]), "1 of 1 values differ"),
        (np.array(True), np.array(False), "1 of 1 values differ"),
        (np.array([1 + 1j]), np.array([1 - 1j]), "beyond tolerance"),
    ],
)
def test_a_difference_is_named(expected, actual, problem):
    assert problem in " ".join(compare(expected, actual).problems)


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        (f32(NAN, INF, -INF, 1), f32(NAN, INF, -INF, 1.00001)),
        (f32(1, 1), f32(1, 1.000001)),
        (f32(0, 0), f32(0, 1e-8)),
        (f32(), f32()),
        (f32(0.9, 1e-7, 1e-7), f32(0.9, 1.6e-7, 1.6e-7)),  # the tail of a sigmoid
        (f32(*[1e7] * 200, 1), f32(*[1e7] * 200, 2)),  # one sum among many cancels
        (np.float16([2e-7, 1e-6]), np.float16([2.4e-7, 1e-6])),  # one subnormal step
        (f32(1).astype(ml_dtypes.bfloat16), f32(1.01).astype(ml_dtypes.bfloat16)),
    ],
)
def test_rounding_and_ties_pass(expected, actual):
    assert compare(expected, actual).problems == ()


@pytest.mark.parametrize("exponent", range(-30, 31, 6))
def test_the_verdict_is_the_same_at_any_scale(exponent):
    random = np.random.default_rng(0)
    expected, noise = np.float32(random.normal(size=(2, 5000)) * 10.0**exponent)
    rounded = Tolerance(top_decision=False)
    assert compare(expected, expected + noise * 1e-6, rounded).passed
    assert not compare(expected, expected * 1.01).passed


def test_a_wide_tolerance_does_not_excuse_a_changed_decision():
    scores = f32(0.4, 0.6), f32(0.6, 0.4)
    assert not compare(*scores, Tolerance(atol=1)).passed
    assert compare(*scores, Tolerance(atol=1, top_decision=False)).passed


def test_one_wrong_value_is_located_in_a_large_output():
    expected = np.ones((300, 1000), np.float32)
    actual = expected.copy()
    actual[250, 7] = 0.5
    result = compare(expected, actual)
    assert result.worst_error == 0.5
    assert "at [250, 7]: 0.5, expected 1.0" in result.problems[0]


@pytest.mark.parametrize("value", [-1, NAN, INF])
def test_a_tolerance_that_means_nothing_is_refused(value):
    with pytest.raises(ConformanceError, match="atol must be"):
        Tolerance(atol=value)


@seeded
@hypothesis.given(*[arrays.arrays(np.float64, (2, 2))] * 2)
def test_values_are_judged_as_numpy_judges_them(expected, actual):
    tolerance = Tolerance(rtol=0.5, atol=2, top_decision=False)
    with np.errstate(all="ignore"):
        close = np.allclose(actual, expected, rtol=0.5, atol=2, equal_nan=True)
    assert compare(expected, actual, tolerance).passed == close
    assert compare(expected, expected).passed
