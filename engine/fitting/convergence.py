"""Rank R-hat, effective sample size and Monte Carlo error (Vehtari et al. 2021), from ArviZ."""

import importlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Arrays

WATCHED = ("mi", "delta", "first_order")
MOST_RHAT, MOST_ERROR = 1.05, 0.2  # the second as a share of the posterior standard deviation
_TRIFLE = 0.003  # the accuracy of the integration
_FEWEST_DRAWS = 8


class Diagnostics(NamedTuple):
    """NaN where the draws are constant or too few."""

    rhat: Array
    ess: Array
    mcse: Array


def preparing() -> Iterator[None]:
    """ArviZ is slow to import, so a fit lets that run beside its chains."""
    importlib.import_module("arviz_stats.base")
    yield


def diagnose(draws: Array) -> Diagnostics:
    """Of draws with shape (chains, draws, quantities)."""
    from arviz_stats.base import array_stats

    found = Diagnostics(*np.full((3, draws.shape[2]), np.nan))
    varying = np.ptp(draws, axis=(0, 1)) > 0 if draws.shape[1] >= _FEWEST_DRAWS else np.zeros(draws.shape[2], bool)
    if varying.any():
        with np.errstate(all="ignore"):
            for name, values in found._asdict().items():
                values[varying] = getattr(array_stats, name)(np.moveaxis(draws[..., varying], 2, 0))
    return found


def unsettled(figures: Arrays, diagnostics: dict[str, Diagnostics]) -> Array:
    """Per input, whether a watched measure has yet to converge.

    More draws are pointless where the MI is a trifle, or where every chain's mean is within a trifle of the rest.
    """
    wanting = np.zeros(figures["mi"].shape[2], bool)
    for key, found in diagnostics.items():
        rough = (found.rhat > MOST_RHAT) | (found.mcse > MOST_ERROR * figures[key].std(axis=(0, 1)))
        wanting |= rough & (np.ptp(figures[key].mean(axis=1), axis=0) > _TRIFLE)
    return wanting & (np.quantile(figures["mi"], 0.95, axis=(0, 1)) > _TRIFLE)
