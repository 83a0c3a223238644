"""Whether a fit predicts runs that it has not seen, and agrees with estimates that need no model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from engine.arrays import Array
from engine.designs.labels import group_count, labelled
from engine.measures.direct.quick import MOST_RUNS
from engine.models.law import Law
from engine.result import Checks, Estimate, InputResult
from engine.runs.sample import Sample

_HELD_OUT_RUNS = 1000
_TINY = 1e-12


class Predictions(NamedTuple):
    """Per run, the predicted chance of an output below a narrow window around its own, and of one inside it."""

    below: Array
    inside: Array
    shares: Array  # of all the runs, the share inside that window


def predict(laws: Sequence[Law], sample: Sample, rows: Array, leave_out: bool) -> Predictions:
    """Average over the draws. To leave a block of the design out of a fit that saw it, the draws are reweighted by the
    inverse of its likelihood (truncated importance sampling, Ionides 2008).
    """
    values, places, counts = np.unique(sample.y, return_inverse=True, return_counts=True)
    reach = np.where(counts[places[rows]] > max(1, 0.005 * len(sample.y)), 0, 1 + len(values) // 300)
    low, high = np.maximum(places[rows] - reach, 0), np.minimum(places[rows] + reach, len(values) - 1)
    middles = np.concatenate([[-np.inf], (values[1:] + values[:-1]) / 2, [np.inf]])
    windows, x = np.column_stack([middles[low], middles[high + 1]]), sample.x[rows]
    below, up_to = np.moveaxis(np.array([law.cdf(x, windows) for law in laws]), 2, 0)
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
    return Predictions((weights * below).sum(axis=0), (weights * inside).sum(axis=0), shares)


def some_runs(sample: Sample, rng: np.random.Generator) -> Array:
    """Whole blocks as far as possible, but always many of them."""
    order = rng.permutation(group_count(sample.design.blocks))[sample.design.blocks]
    rows = np.argsort(order, kind="stable")
    repeat = np.arange(len(rows)) - np.searchsorted(order[rows], order[rows])
    return rows[repeat < _HELD_OUT_RUNS // 20][:_HELD_OUT_RUNS]


def summarise(predictions: Predictions, direct_mi: tuple[Estimate, ...], rng: np.random.Generator) -> Checks:
    below, inside, shares = predictions
    levels = np.clip(below + inside * rng.random(len(below)), 0, 1)
    return Checks(
        held_out=len(levels),
        calibration=(np.histogram(levels, 10, (0, 1))[0] / len(levels)).tolist(),
        coverage=float(np.mean(abs(levels - 0.5) < 0.45)),
        log_score_gain=float(np.log(inside / shares).mean()),
        direct_mi=direct_mi,
    )


def doubts(checks: Checks) -> list[str]:
    """Sentences on where the held-out runs contradict the model."""
    found = []
    if checks.coverage < 0.85 - 3 * np.sqrt(0.09 / checks.held_out):
        found.append(
            f"Only {checks.coverage:.0%} of held-out runs fall inside the model's 90% predictive intervals, "
            "so the intervals below are probably too narrow."
        )
    if checks.log_score_gain < -0.05 - 3 / np.sqrt(checks.held_out):
        found.append("The model predicts held-out runs worse than ignoring the inputs does. Use the direct model.")
    return found


def disagreement(checks: Checks, inputs: Sequence[InputResult], draws: int) -> list[str]:
    """A sentence if the direct MI, from as few as `draws` independent values, contradicts the model's."""
    pairs = [(each.name, each.measures["mi"], direct) for each, direct in zip(inputs, checks.direct_mi, strict=True)]
    missed = [
        name
        for name, fitted, direct in pairs
        if checks.comparable and None not in (fitted.high, direct.low)
        if _disagree(fitted, direct, checks.log_score_gain, draws)
    ]
    text = (
        f"The model and the direct estimate disagree about {', '.join(missed)}. "
        "The model may have missed part of the effect: compare with the direct model before relying on it."
    )
    return [text] * bool(missed)


def _disagree(fitted: Estimate, direct: Estimate, gain: float, draws: int) -> bool:
    """By clearly more than both intervals. A model that predicts well may find more than KSG can resolve."""
    low, high, floor = fitted.low or 0.0, fitted.high or 0.0, direct.noise_floor or 0.0
    least, most = direct.low or 0.0, np.inf if direct.high is None else direct.high
    slack = 0.02 + max(floor, 0.25 * min(most - least, 1))
    resolved = np.log(min(draws, MOST_RUNS) / 5) / 4  # half of what its neighbourhoods allow at best
    return least > high + slack or most < (low if gain < low - slack else min(low, resolved)) - slack
