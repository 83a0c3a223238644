"""A continuous law, moved and made wider or narrower. A law of positive values is changed on a log scale."""

import numpy as np

from engine.arrays import Array
from engine.inputs.marginals import FAMILIES, Marginal
from engine.inputs.stating import in_parameters
from engine.inputs.tabulated import Empirical

_ENDS = np.array([0.05, 0.5, 0.95])
_KNOTS = np.concatenate([[0, 0.001, 0.003], np.linspace(0.01, 0.99, 99), [0.997, 0.999, 1]])
_CLOSED = ("uniform", "log-uniform", "normal", "log-normal", "weibull", "gumbel")  # adjusting keeps them in the family


def adjusted(law: Marginal, shift: float, spread: float) -> Marginal:
    """Move the median by `shift` times the reach from the 5% to the 95% quantile, and multiply the spread."""
    low, median, high = _scaled(law, law.quantile(_ENDS))

    def moved(levels: Array) -> Array:
        values = median + shift * (high - low) + spread * (_scaled(law, law.quantile(levels)) - median)
        return np.exp(values) if _is_positive(law) else values

    if law.family in _CLOSED and getattr(law, "minimum", None) is None and getattr(law, "maximum", None) is None:
        p05, _, p95 = moved(_ENDS)
        return FAMILIES[law.family].model_validate(in_parameters(law.family, {"p05": p05, "p95": p95}))
    knots = np.array(law.cumulative) if isinstance(law, Empirical) else _KNOTS
    values = moved(knots.clip(1e-5, 1 - 1e-5))
    return Empirical(values=values.tolist(), cumulative=knots.tolist(), log_scale=_is_positive(law))


def adjustment(law: Marginal, other: Marginal) -> tuple[float, float]:
    """Find the shift and the spread that take one law nearest to another."""
    before, after = (_scaled(law, each.quantile(_ENDS)) for each in (law, other))
    return float((after[1] - before[1]) / np.ptp(before)), float(np.ptp(after) / np.ptp(before))


def _is_positive(law: Marginal) -> bool:
    return law.logarithmic or law.family in ("gamma", "weibull", "exponential")


def _scaled(law: Marginal, values: Array) -> Array:
    return np.log(np.maximum(values, np.finfo(float).tiny)) if _is_positive(law) else values
