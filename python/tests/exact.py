"""The right answers, in rational arithmetic."""

import math
from fractions import Fraction

import numpy as np
import pytest


def cloud(size, seed=0):
    random = np.random.default_rng(seed)
    x = random.uniform(-20, 80, size)
    return x, 3 - 0.7 * x + random.standard_normal(size), random.uniform(0.1, 2, size)


def assert_exact(fit, x, y, weights=None):
    weights = [1] * len(x) if weights is None else weights
    points = [tuple(Fraction(float(v)) for v in p) for p in zip(x, y, weights, strict=True)]
    total = sum(w for _, _, w in points)
    mean_x = sum(w * a for a, _, w in points) / total
    mean_y = sum(w * b for _, b, w in points) / total
    sxx = sum(w * (a - mean_x) ** 2 for a, _, w in points)
    syy = sum(w * (b - mean_y) ** 2 for _, b, w in points)
    slope = sum(w * (a - mean_x) * (b - mean_y) for a, b, w in points) / sxx
    variance = (syy - slope**2 * sxx) / (len(points) - 2)
    expected = {
        "n": len(points),
        "slope": slope,
        "intercept": mean_y - slope * mean_x,
        "r2": slope**2 * sxx / syy,
        "residual_sd": math.sqrt(variance),
        "slope_stderr": math.sqrt(variance / sxx),
        "intercept_stderr": math.sqrt(variance * (1 / total + mean_x**2 / sxx)),
    }
    for name, value in expected.items():
        assert getattr(fit, name) == pytest.approx(float(value), rel=1e-12, abs=0), name
