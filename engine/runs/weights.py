"""Runs that stand for more or less of the inputs' distribution, as in importance sampling."""

import re

import numpy as np

from engine.arrays import Array
from engine.diagnostics import Diagnostic, warning
from engine.errors import InputError
from engine.runs.identifiers import plain_name
from engine.runs.limits import FEWEST_RUNS
from engine.runs.table import Column
from engine.wording import quoted

_NAMED = re.compile(
    r"(log )?((prob(ability)?|sampl(e|ing)|importance|run|scenario|posterior|likelihood) weights?|likelihood ratio)"
)
_VAGUE = re.compile(r"weights?|w|wt|prob(ability)?")
_TRIFLE = 0.01  # of the total weight


def why_a_weight(column: Column) -> str | None:
    """Why the column weighs the runs, if it does. A plain "weight" may as well be a mass."""
    plain, values = plain_name(column.name), column.values
    if column.levels or not (_NAMED.fullmatch(plain) or _VAGUE.fullmatch(plain)):
        return None
    if _NAMED.fullmatch(plain):
        return "its name says that it weighs the runs"
    adds_up = np.all(values >= 0) and abs(values.sum() - 1) < 1e-3
    return "its name is that of a weight, and it adds up to 1" if adds_up else None


def weights_in(column: Column) -> Array:
    values = column.values
    if plain_name(column.name).startswith("log "):
        values = np.exp(values - np.nanmax(values))
    if column.levels or np.any(values < 0) or not np.any(values > 0):
        raise InputError(
            f"The weights in {quoted(column.name)} must be numbers of at least 0, and not all 0.", "ignore"
        )
    return values


def _ceiling(weights: Array) -> tuple[float, bool]:
    """Choose the weight from which every run is kept, and tell whether capping the weights there changes little."""
    falling = np.sort(weights[weights > 0])[::-1]
    capped = falling * np.arange(len(falling)) + np.cumsum(falling[::-1])[::-1]  # the total, with each as the cap
    faithful = int(np.count_nonzero(capped >= (1 - _TRIFLE) * capped[0])) - 1
    enough = min(int(np.searchsorted(capped / falling, 2 * FEWEST_RUNS)), len(falling) - 1)
    return falling[max(faithful, enough)], enough <= faithful


def thinned(weights: Array, units: Array) -> Array:
    """Choose runs with chances in proportion to their weights, so that they need none. A unit's runs go together."""
    return np.random.default_rng(0).random(units.max() + 1)[units] * _ceiling(weights)[0] < weights


def is_faithful(weights: Array) -> bool:
    """Whether the thinned runs are a fair sample of the weighted distribution."""
    return _ceiling(weights)[1]


def weighted_values(values: Array, weights: Array) -> Array:
    """Give unweighted values of the same distribution, as many as the weighted ones are worth."""
    order, shares = np.argsort(values), weights / weights.sum()
    count = max(int(1 / (shares @ shares)), 2)
    return values[order[np.searchsorted(np.cumsum(shares[order])[:-1], (np.arange(count) + 0.5) / count)]]


def weights_told(name: str, weights: Array, kept: int) -> Diagnostic:
    text = (
        f"The runs are weighted by {quoted(name)}, and the measures refer to the weighted inputs. A model learns from "
        f"all {len(weights):,} runs. Counts and direct estimates use {kept:,}, drawn by their weights"
    )
    rough = ", and are only rough: a few runs hold most of the weight" * (not is_faithful(weights))
    return warning("weighted_runs", f"{text}{rough}.", "ignore")
