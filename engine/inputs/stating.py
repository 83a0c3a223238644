"""Laws stated as handbooks and experts do: by a mean and a spread, or by two quantiles."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from scipy import special

from engine.inputs.marginals import FAMILIES

BY_QUANTILES = ("uniform", "log-uniform", "normal", "log-normal", "triangular", "gamma", "weibull", "gumbel")
BY_MOMENTS = (*BY_QUANTILES, "beta")
_POSITIVE = ("log-uniform", "log-normal", "gamma", "weibull")
_PERCENTILE = re.compile(r"p(\d\d?(?:\.\d+)?)")


def in_parameters(family: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """Put the family's own parameters in place of `mean` with `cv` or `sd`, or of two such as `p05` and `p95`.

    They describe the law before any truncation. Raises ValueError if no law of the family has them.
    """
    levels = {key: float(match[1]) / 100 for key in given if (match := _PERCENTILE.fullmatch(key))}
    by_moments = "mean" in given and len({"cv", "sd"} & given.keys()) == 1
    if not (levels or by_moments):
        return dict(given)
    stated = levels.keys() or {"mean", "cv", "sd"} & given.keys()
    rest = {key: value for key, value in given.items() if key not in stated}
    if family not in (BY_QUANTILES if levels else BY_MOMENTS):
        raise ValueError(f"{family} takes {', '.join(FAMILIES[family].parameters())}")
    try:
        numbers = {key: float(given[key]) for key in stated}
    except (TypeError, ValueError) as error:
        raise ValueError(f"{' and '.join(sorted(stated))} must be numbers") from error
    with np.errstate(all="ignore"):
        if levels:
            found = _by_quantiles(family, sorted((levels[key], numbers[key]) for key in levels))
        else:
            sd = numbers["sd"] if "sd" in numbers else numbers["cv"] * abs(numbers["mean"])
            found = _by_moments(family, numbers["mean"], sd, float(rest.get("low", 0)), float(rest.get("high", 1)))
    if twice := sorted(rest.keys() & found.keys()):
        raise ValueError(f"{twice[0]} follows from the other values, so leave it out")
    return rest | found


def _root(function: Callable[[float], float]) -> float:
    """Solve for a positive shape."""
    from scipy.optimize import brentq

    if not function(0.02) * function(1e7) < 0:
        raise ValueError("no law of this family has that spread")
    return float(np.exp(brentq(lambda power: function(np.exp(power)), np.log(0.02), np.log(1e7), xtol=1e-13)))


def _by_moments(family: str, mean: float, sd: float, low: float, high: float) -> dict[str, float]:
    if family in _POSITIVE and not mean > 0:
        raise ValueError("mean should be greater than 0")
    if not sd > 0:
        raise ValueError("cv or sd should be greater than 0")
    match family:
        case "normal":
            return {"mean": mean, "sd": sd}
        case "uniform":
            return {"low": mean - 3**0.5 * sd, "high": mean + 3**0.5 * sd}
        case "triangular":
            return {"low": mean - 6**0.5 * sd, "mode": mean, "high": mean + 6**0.5 * sd}
        case "gumbel":
            return {"location": mean - np.euler_gamma * (scale := sd * 6**0.5 / np.pi), "scale": scale}
        case "beta":
            if not (total := (mean - low) * (high - mean) / sd**2 - 1) > 0:
                raise ValueError(f"no beta law from {low:g} to {high:g} has that mean and spread")
            return {"alpha": total * (mean - low) / (high - low), "beta": total * (high - mean) / (high - low)}
    square = 1 + (sd / mean) ** 2  # the mean square over the squared mean
    match family:
        case "log-normal":
            return {"median": mean / square**0.5, "log_sd": np.log(square) ** 0.5}
        case "gamma":
            return {"shape": (mean / sd) ** 2, "scale": sd**2 / mean}
        case "weibull":
            shape = _root(lambda k: special.gammaln(1 + 2 / k) - 2 * special.gammaln(1 + 1 / k) - np.log(square))
            return {"shape": shape, "scale": mean / special.gamma(1 + 1 / shape)}
    span = 1 / _root(lambda k: 0.5 / k / np.tanh(0.5 / k) - square)
    return {"low": mean / special.exprel(span), "high": mean / special.exprel(-span)}


def _by_quantiles(family: str, quantiles: list[tuple[float, float]]) -> dict[str, float]:
    levels, values = np.array(quantiles).T
    if len(levels) != 2 or not (0 < levels[0] < levels[1] and values[0] < values[1]):
        raise ValueError("give two quantiles, the larger at the higher percentage")
    if family in _POSITIVE and values[0] <= 0:
        raise ValueError("the quantiles must be above 0")
    if family == "gamma":
        ratio = np.log(values[1] / values[0])
        shape = _root(lambda k: float(np.ptp(np.log(special.gammaincinv(k, levels) + 1e-300))) - ratio)
        return {"shape": shape, "scale": values[1] / special.gammaincinv(shape, levels[1])}
    standard = {
        "normal": special.ndtri(levels),
        "uniform": levels,
        "triangular": FAMILIES["triangular"].model_validate({"low": 0, "mode": 0.5, "high": 1}).quantile(levels),
        "gumbel": -np.log(-np.log(levels)),
        "weibull": np.log(-np.log1p(-levels)),
    }[family.removeprefix("log-")]
    scaled = np.log(values) if family in _POSITIVE else values
    start = scaled[0] - (scale := np.ptp(scaled) / np.ptp(standard)) * standard[0]
    laws: dict[str, dict[str, float]] = {
        "normal": {"mean": start, "sd": scale},
        "uniform": {"low": start, "high": start + scale},
        "triangular": {"low": start, "mode": start + scale / 2, "high": start + scale},
        "gumbel": {"location": start, "scale": scale},
        "log-normal": {"median": np.exp(start), "log_sd": scale},
        "log-uniform": {"low": np.exp(start), "high": np.exp(start + scale)},
        "weibull": {"shape": 1 / scale, "scale": np.exp(start)},
    }
    return laws[family]
