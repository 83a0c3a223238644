"""Whether a fit predicts runs that it has not seen, and agrees with estimates that need no model."""

from collections.abc import Container, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import chdtrc, logsumexp

from engine.arrays import Array
from engine.designs.labels import group_count, labelled
from engine.diagnostics import Diagnostic, note, warning
from engine.estimates import Checks, Estimate
from engine.measures.posterior.moments import Scale, moments
from engine.models.law import Law
from engine.runs.sample import Sample

HELD_OUT_CODES = ("low_coverage", "poor_predictions", "uneven_calibration")
_HELD_OUT_RUNS, _SHOWN_RUNS, _REPLICATES = 1000, 300, 400
_TINY = 1e-12


class Predictions(NamedTuple):
    """Per run, the predicted chance of an output below a narrow window around its own, and of one inside it."""

    below: Array
    inside: Array
    shares: Array  # of all the runs, the share inside that window
    means: Array  # of the output; NaN unless they were asked for


def predict(
    laws: Sequence[Law], sample: Sample, rows: Array, leave_out: bool, narrowing: float = 1.0, means: bool = False
) -> Predictions:
    """Average over the draws. To leave a block of the design out of a fit that saw it, the draws are reweighted by the
    inverse of its likelihood (truncated importance sampling, Ionides 2008).
    """
    values, places, counts = np.unique(sample.y, return_inverse=True, return_counts=True)
    reach = np.where(counts[places[rows]] > max(1, 0.005 * len(sample.y)), 0, 1 + len(values) // 300)
    low, high = np.maximum(places[rows] - reach, 0), np.minimum(places[rows] + reach, len(values) - 1)
    middles = np.concatenate([[-np.inf], (values[1:] + values[:-1]) / 2, [np.inf]])
    windows, x = np.column_stack([middles[low], middles[high + 1]]), sample.x[rows]
    if narrowing < 1:
        y, shrunk = sample.y[rows, None], (reach > 0)[:, None] & np.isfinite(windows)
        windows = np.where(shrunk, y + narrowing * (windows - y), windows)
    below, up_to = np.moveaxis(np.array([law.cdf(x, windows) for law in laws]), 2, 0)
    expected = _means(laws, sample, x) if means else np.nan
    inside = np.maximum(up_to - below, _TINY)
    weights = np.full(inside.shape, 1 / len(laws))
    if leave_out:
        blocks = labelled(sample.design.blocks[rows])
        log_weights = -np.array([np.bincount(blocks, row) for row in np.log(inside)])
        weights = np.minimum(np.exp(log_weights - logsumexp(log_weights, axis=0)), len(laws) ** -0.5)[:, blocks]
        weights /= weights.sum(axis=0)
    ends = np.append(0, np.cumsum(counts)) / len(sample.y)
    # A window that spans a fixed number of runs has a random width, whose logarithm falls short on average.
    shares = (ends[high + 1] - ends[low]) * np.exp(-reach / (2 * reach + 0.5) ** 2)
    return Predictions(
        (weights * below).sum(axis=0), (weights * inside).sum(axis=0), shares, (weights * expected).sum(axis=0)
    )


def _means(laws: Sequence[Law], sample: Sample, x: Array) -> Array:
    scale = Scale.of(sample.y, clipped=True)
    return scale.restored(np.array([moments(law.mixture(x), law.warp, scale)[0] for law in laws]))


def predict_unseen(laws: Sequence[Law], exact: Sequence[Law | None], sample: Sample, rows: Array) -> Predictions:
    """Predict fitted runs as if unseen: by a draw's `exact` held-out law if it has one, and else by reweighting."""
    kinds = [law for law in exact if law], [law for law, own in zip(laws, exact, strict=True) if not own]
    parts = [(predict(kind, sample, rows, leave_out=kind is kinds[1], means=True), len(kind)) for kind in kinds if kind]
    return Predictions(*np.average([found for found, _ in parts], axis=0, weights=[count for _, count in parts]))


def error_by_block(values: Array, blocks: Array) -> float:
    """Give the standard error of the runs' mean, counting each block of the design once."""
    return float(np.linalg.norm(np.bincount(blocks, values - values.mean())) / len(values))


def some_runs(sample: Sample, rng: np.random.Generator) -> Array:
    """Whole blocks as far as possible, but always many of them."""
    order = rng.permutation(group_count(sample.design.blocks))[sample.design.blocks]
    rows = np.argsort(order, kind="stable")
    repeat = np.arange(len(rows)) - np.searchsorted(order[rows], order[rows])
    return rows[repeat < _HELD_OUT_RUNS // 20][:_HELD_OUT_RUNS]


def summarise(
    predictions: Predictions, sample: Sample, rows: Array, direct_mi: tuple[Estimate, ...], rng: np.random.Generator
) -> Checks:
    below, inside, shares, means = predictions
    levels = np.clip(below + inside * rng.random(len(below)), 0, 1)
    shown = rng.permutation(len(rows))[:_SHOWN_RUNS]
    return Checks(
        held_out=len(levels),
        calibration=(np.histogram(levels, 10, (0, 1))[0] / len(levels)).tolist(),
        coverage=float(np.mean(abs(levels - 0.5) < 0.45)),
        log_score_gain=float(np.log(inside / shares).mean()),
        direct_mi=direct_mi,
        observed=sample.y[rows[shown]].tolist(),
        predicted=means[shown].tolist(),
        **_explained(sample.y[rows], means, labelled(sample.design.blocks[rows]), rng),
    )


def _explained(y: Array, means: Array, blocks: Array, rng: np.random.Generator) -> dict[str, Any]:
    """Give Q² and, by a Bayesian bootstrap of the blocks, its interval; nothing if these outputs are all equal."""
    if not (spread := np.ptp(y)):
        return {}
    weights = np.vstack([np.ones(len(y)), rng.standard_exponential((_REPLICATES, group_count(blocks)))[:, blocks]])
    q2, *replicates = 1 - weights @ ((y - means) / spread) ** 2 / (weights @ ((y - y.mean()) / spread) ** 2)
    return {"q2": q2, "q2_interval": np.quantile(replicates, [0.025, 0.975]).tolist()}


def least_coverage(checks: Checks) -> float:
    """Give the share of the held-out runs that a sound fit has, at least, inside their 90% intervals."""
    return max(0.85 - 3 * np.sqrt(0.09 / checks.held_out), 0.0)


def least_gain(checks: Checks) -> float:
    """Give the gain in log score that a sound fit has at least. Where no input matters, it is a slight loss."""
    return -0.05 - 3 / np.sqrt(checks.held_out)


def judge_held_out(checks: Checks) -> Iterator[Diagnostic]:
    """Tell where the held-out runs contradict the model. `HELD_OUT_CODES` lists the codes."""
    if checks.coverage < least_coverage(checks):
        text = (
            f"Only {checks.coverage:.0%} of held-out runs fall inside the model's 90% predictive intervals, "
            "so the measures' intervals are probably too narrow."
        )
        yield warning("low_coverage", text)
    if checks.log_score_gain < least_gain(checks):
        text = "The model predicts held-out runs worse than ignoring the inputs does. Use the direct model."
        yield warning("poor_predictions", text)
    errors = np.array(checks.calibration) * len(checks.calibration) - 1
    if chdtrc(len(errors) - 1, checks.held_out * np.mean(errors**2)) < 0.001 and abs(errors).max() > 0.5:
        text = (
            "Held-out runs fall too unevenly within their predictions for chance: the model misses part of the shape."
        )
        yield note("uneven_calibration", text)


def disputed(
    checks: Checks, names: Sequence[str], mi: Sequence[Estimate], dependent: Container[int]
) -> tuple[str, ...]:
    """Name the inputs whose direct MI contradicts the model's.

    KSG misses fine structure, so a model that predicts well may find more. That is no excuse for a `dependent` input,
    whose MI rests on the input distribution too.
    """
    gains = (0.0 if j in dependent else checks.log_score_gain for j in range(len(names)))
    found = zip(names, mi, checks.direct_mi, gains, strict=True)
    return tuple(name for name, fitted, direct, gain in found if _disagree(fitted, direct, gain))


def judge_dispute(checks: Checks) -> Iterator[Diagnostic]:
    if checks.disputed:
        text = (
            f"The model and the direct estimate disagree about {', '.join(checks.disputed)}. "
            "The model may have missed part of the effect: compare with the direct model before relying on it."
        )
        yield warning("disputed", text)


def _disagree(fitted: Estimate, direct: Estimate, gain: float) -> bool:
    """Tell whether two estimates differ by clearly more than both intervals."""
    if fitted.high is None or direct.low is None:
        return False
    most = np.inf if direct.high is None else direct.high
    slack = 0.02 + max(direct.noise_floor or 0.0, 0.25 * min(most - direct.low, 1))
    return direct.low > fitted.high + slack or max(most, gain) < (fitted.low or 0.0) - slack
