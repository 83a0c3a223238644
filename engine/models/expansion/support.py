"""What kind of output the runs show: continuous, with point masses, or on coarse levels."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from engine.arrays import Array
from engine.diagnostics import Diagnostic, note

EXACT, INTERVAL, SPIKE = 0, 1, 2  # how a run's output was observed; SPIKE + k is the k-th isolated point mass
_MOST_KNOTS, _MOST_MASSES = 512, 3
_COARSE = 1 / 80  # the chance that two runs tie, above which an output is treated as levels
_FINEST_NOISE = 0.002  # of the output's spread


@dataclass(frozen=True, eq=False)
class Support:
    """The values that the output takes. A run's segment counts from the unbounded one before the first knot."""

    knots: Array  # output values between which a warp is linear
    shares: Array  # of the runs at or below each knot, spikes aside
    segments: Array
    fractions: Array
    ties: Array
    levels: Array | None = None  # of a coarse output, one per segment
    masses: tuple[float, ...] = ()  # every value with a point mass
    spikes: tuple[float, ...] = ()  # those that stand apart; the others censor a latent value
    rounding: float = _FINEST_NOISE

    def describe(self) -> list[Diagnostic]:
        if self.levels is not None:
            text = f"The output takes {len(self.levels)} values, which are modelled as steps on a smooth scale."
            return [note("output_levels", text)]
        roles = {mass: "a regime" if mass in self.spikes else "a limit" for mass in self.masses}
        return [note("point_mass", f"The output is often exactly {m:g}, treated as {r}.") for m, r in roles.items()]


def read_support(y: Array, spiked: bool = True) -> Support:
    """Read the outputs. Unless they may be `spiked`, a point mass at an end is a limit, and any other is ignored."""
    values, segments, counts = np.unique(y, return_inverse=True, return_counts=True)
    heavy = _point_masses(counts)
    rest = np.delete(counts, heavy)
    if rest.sum() < 10 or (rest * (rest - 1)).sum() > _COARSE * rest.sum() ** 2:
        cuts, shares = (values[1:] + values[:-1]) / 2, np.cumsum(counts)[:-1] / len(y)
        return Support(cuts, shares, segments, np.full(len(y), 0.5), np.full(len(y), INTERVAL), levels=values)
    masses = tuple(mass for mass in values[heavy].tolist() if spiked or mass in values[[0, -1]])
    return _continuous(y, masses, bool(len(rest) < 0.9 * rest.sum()), spiked)


def _point_masses(counts: Array) -> Array:
    heaviest = np.sort(np.argsort(-counts, kind="stable")[:_MOST_MASSES])
    others = np.delete(counts, heaviest)
    return heaviest[counts[heaviest] >= max(4, 0.005 * counts.sum(), 2 * others.max(initial=0))]


def _continuous(y: Array, masses: tuple[float, ...], rounded: bool, spiked: bool) -> Support:
    free = np.unique(y[~np.isin(y, masses)])
    spikes = tuple(mass for mass in masses if spiked and not _censors(mass, free, y))
    ties = np.where(np.isin(y, masses), INTERVAL, EXACT)
    for k, spike in enumerate(spikes):
        ties[y == spike] = SPIKE + k
    kept = np.sort(y[ties < SPIKE])
    knots = _thin(np.unique(kept))
    segments = np.clip(np.searchsorted(knots, y, "right"), 1, len(knots) - 1)
    fractions = np.clip((y - knots[segments - 1]) / np.diff(knots)[segments - 1], 0, 1)
    segments[ties == INTERVAL] = np.where(y[ties == INTERVAL] == knots[0], 0, len(knots))
    below = np.searchsorted(kept, knots) + 0.5
    below[0] = np.searchsorted(kept, knots[0], "right") - 0.5
    rounding = max(_FINEST_NOISE, np.median(np.diff(free)) / kept.std() / np.sqrt(12) if rounded else 0)
    return Support(knots, below / len(kept), segments, fractions, ties, None, masses, spikes, rounding)


def _censors(mass: float, free: Array, y: Array) -> bool:
    """Whether the other values run right up to a point mass at one end, as they do under a floor or a cap."""
    if y.min() < mass < y.max():
        return False
    distances = np.sort(abs(free - mass))[:11]
    return bool(distances[0] < 6 * (distances[-1] - distances[0]) / (len(distances) - 1))


def _thin(values: Array) -> Array:
    """All the values if they are few; otherwise a selection that is dense in the tails."""
    if len(values) <= _MOST_KNOTS:
        return values
    reach = -ndtri(0.25 / len(values))
    return values[np.unique((ndtr(np.linspace(-reach, reach, _MOST_KNOTS)) * len(values)).astype(int))]


def tame(y: Array) -> Array:
    """Pull in a few wild outputs to the next value, so that they keep their rank but do not set the scale."""
    ordered = np.unique(y)
    if len(ordered) < 20:
        return y
    return np.clip(y, -_last_ordinary(-ordered[::-1]), _last_ordinary(ordered))


def _last_ordinary(ordered: Array) -> float:
    centre = ordered[len(ordered) // 2]
    for last in range(len(ordered) - 2 - len(ordered) // 200, len(ordered) - 1):
        low, here, beyond = ordered[0], ordered[last], ordered[last + 1]
        fits_a_log_scale = low > 0 and np.log(beyond / here) < 0.5 * np.log(here / low)
        if beyond - centre > 30 * (here - low) and not fits_a_log_scale:
            return float(here)
    return float(ordered[-1])
