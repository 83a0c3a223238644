"""Estimates information and its error from each unit's KSG term, on coordinates free of units, outliers and ties."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import digamma, poch

from engine.arrays import Array
from engine.designs.copies import FEW_LEVELS, gap_contrasts
from engine.estimates import Estimate
from engine.measures.direct.intervals import bounded, margin, standard_error
from engine.measures.direct.panel import Panel
from engine.measures.ksg import local_information
from engine.scaling import jittered, uniform_scores

_MOST_LAYERS = 20
_EVEN = 0.47  # a little under the mean of `gap_contrasts` for random values
_OVERLAP = 1.2  # neighbours' terms are correlated, so their mean varies this much more than independent terms' would
_FEWEST, _MOST = 3, 32  # neighbours


class Coordinates(NamedTuple):
    points: Array  # (layers, units, columns); one layer may stand for all
    scarcest: int  # units in the smallest group that a neighbourhood must not outgrow
    tied: Array | None = None  # (layers, units): the values before jitter, of a single variable that has ties
    even: bool = False  # a single variable whose values are spread more evenly than random ones

    def regrouped(self, places: Array, layers: int) -> Coordinates:
        """Deal these `layers` of units into larger units. `places` is (members, larger units)."""

        def dealt(values: Array) -> Array:
            whole = np.broadcast_to(values, (layers, *values.shape[1:]))[:, places]
            return whole.reshape(-1, *whole.shape[2:])[:_MOST_LAYERS]

        scarcest = self.scarcest * places.shape[1] // self.points.shape[1]
        return Coordinates(dealt(self.points), scarcest, None if self.tied is None else dealt(self.tied), self.even)


def coordinates(values: Array, rng: np.random.Generator, category: bool = False) -> Coordinates:
    """Turn values of shape (units,) or (layers, units) into coordinates: ranks in (0, 1).

    Categories, and a few well-filled levels, lie a whole unit apart instead, so that neighbours are sought within one.
    """
    layers = np.atleast_2d(values)
    counts = np.unique(layers[0], return_counts=True)[1]
    if category or len(counts) <= min(FEW_LEVELS, layers.shape[1] / FEW_LEVELS):
        placed = np.searchsorted(np.unique(layers), layers)
        scarcest = np.quantile(np.repeat(counts, counts), 0.05)
    else:
        placed, scarcest = uniform_scores(layers.T).T, layers.shape[1]
    scarcest = min(scarcest, layers.shape[1] - counts.max())
    even = bool(len(counts) > max(FEW_LEVELS, layers.shape[1] / 2) and gap_contrasts(layers[0]).mean() < _EVEN)
    return Coordinates(jittered(placed, rng)[..., None], int(scarcest), placed if counts.max() > 1 else None, even)


def joined(parts: list[Coordinates]) -> Coordinates:
    if len(parts) == 1:
        return parts[0]
    points = np.concatenate(np.broadcast_arrays(*(part.points for part in parts)), axis=-1)
    return Coordinates(points, min(part.scarcest for part in parts))


def of_input(panel: Panel, index: int, rng: np.random.Generator) -> Coordinates:
    return coordinates(panel.x(index), rng, panel.is_category(index))


def of_output(panel: Panel, rng: np.random.Generator) -> Coordinates:
    return coordinates(panel.y, rng, panel.classes_out)


class Terms(NamedTuple):
    """One term per layer and unit, from `k` neighbours. `blur` is a correction for what they miss."""

    values: Array
    k: int
    blur: float = 0.0
    counted: Array | bool = False  # the terms that come from counting ties instead
    shortfall: float = 0.0  # what they may miss besides, which only raises the interval's upper end

    @property
    def value(self) -> float:
        return float(self.values.mean()) + self.blur

    @property
    def error(self) -> float:
        return _OVERLAP * standard_error(self.values.mean(axis=0))

    @property
    def reach(self) -> float:
        """Half the 95% interval's width. It allows for a bias in step with a neighbourhood's side, √(k/units)."""
        units = self.values.shape[1]
        return float(np.hypot(margin(self.error, units - 1), self.value * np.sqrt(self.k / units))) + abs(self.blur)

    def exceeds(self, threshold: float) -> bool:
        return self.value - self.reach > threshold

    def plus(self, other: Terms, sign: int = 1) -> Terms:
        """Add or subtract other terms unit by unit, so that the error allows for what the two share."""
        return Terms(self.values + sign * other.values, self.k, self.blur + sign * other.blur)

    def estimate(self, most: float = np.inf) -> Estimate:
        return bounded(self.value, self.value - self.reach, max(self.value, 0) + self.reach + self.shortfall, most=most)

    def signed_estimate(self) -> Estimate:
        return bounded(self.value, self.value - self.reach, self.value + self.reach, least=-np.inf)


def terms_at(k: int, *variables: Coordinates) -> Terms:
    """Compute the terms of I(first; second), or I(first; second | third), layer by layer: replicates never meet."""
    layers = max(len(variable.points) for variable in variables)
    x, y, *given = (np.broadcast_to(v.points, (layers, *v.points.shape[1:])) for v in variables)
    values = np.array([local_information(u, v, k, *z) for u, v, *z in zip(x, y, *given, strict=True)])
    first, second = variables[0].tied, variables[1].tied
    if given or first is None or second is None:
        return Terms(values, k)
    # Where all k neighbours are tied with a run in both variables, jitter only adds noise to the ratio of counts.
    in_x, in_y, in_both = (_multiplicity(tied) for tied in (first, second, first + 1j * second))
    from_counts = digamma(in_both) + digamma(values.shape[1]) - digamma(in_x) - digamma(in_y)
    return Terms(np.where(in_both > k, from_counts, values), k, counted=in_both > k)


def _multiplicity(layers: Array) -> Array:
    """How often each value occurs in its layer."""
    found = (np.unique(layer, return_inverse=True, return_counts=True) for layer in layers)
    return np.array([counts[level] for _, level, counts in found])


def most_neighbours(*variables: Coordinates) -> int:
    units = variables[0].points.shape[1]
    return int(max(_FEWEST, min(_MOST, np.sqrt(units), *(variable.scarcest / 3 for variable in variables))))


def information(*variables: Coordinates) -> Terms:
    """Compute the terms of the MI, choosing the number of neighbours.

    Many neighbours quieten the noise of a weak link; a strong link has fine structure, which needs few.
    """
    dimensions, most = sum(variable.points.shape[2] for variable in variables), most_neighbours(*variables)
    plain = cache(lambda k: terms_at(k, *variables))
    evenness = _evenness(plain(most), plain(_FEWEST)) if variables[0].even and dimensions == 2 else 0.0

    def at(k: int) -> Terms:
        return plain(k)._replace(blur=evenness * _lost_on_a_lattice(k))

    wide, narrow = at(most), at(_FEWEST)
    k = max(_FEWEST, round(wide.k / (1 + 30 * (dimensions - 1) * max(wide.value - wide.reach, 0))))
    terms = wide if k > 0.75 * wide.k else at(k)
    if narrow.value - 1.5 * narrow.reach > terms.value + terms.reach:  # structure that only the fewest resolve
        terms = narrow
    if terms.value < terms.reach:
        return terms
    chosen = terms.k
    while dimensions == 2 and terms.k > _FEWEST and _sees_more(at(max(terms.k // 2, _FEWEST)), terms):
        terms = at(max(terms.k // 2, _FEWEST))  # a weak link can have fine structure too, as at the edge of a ring
    if dimensions == 2 and terms.k == chosen:
        # At a sharp edge the loss grows as the neighbourhood's width, so the widest shows what this one loses.
        seen = terms.k < most and _sees_more(terms, wide)
        return terms._replace(shortfall=(terms.value - wide.value) / (np.sqrt(most / terms.k) - 1)) if seen else terms
    # The loss grows as the neighbourhood's squared width. Half is put back, and the interval spans none to all of it.
    loss = (terms.value - at(2 * terms.k).value) / (2 ** (2 / dimensions) - 1)
    return terms._replace(blur=terms.blur + max(loss, 0) / 2)


def _sees_more(first: Terms, second: Terms) -> bool:
    gain = first.plus(second, sign=-1)
    return gain.value > 2 * gain.error


def _lost_on_a_lattice(k: int) -> float:
    """The most by which KSG, which expects random points, is lowered by those that keep apart, as Sobol's do."""
    return float(np.log(k + 0.5) - digamma(k))


def _evenness(wide: Terms, narrow: Terms) -> float:
    """The share of `_lost_on_a_lattice` that applies.

    Only evenly spread points let more neighbours see more than fewer do.
    """
    if wide.k == narrow.k or not _sees_more(wide, narrow):
        return 0.0
    return min((wide.value - narrow.value) / (_lost_on_a_lattice(narrow.k) - _lost_on_a_lattice(wide.k)), 1.0)


def most_information(values: Array) -> float:
    """What a variable with a few levels can share with any other: the logarithm of their number."""
    levels = len(np.unique(values))
    return float(np.log(levels)) if levels <= values.size / 4 else np.inf


def hellinger(mi: Terms) -> Estimate:
    """Estimate the Hellinger measure from the terms of the MI.

    A term's exponential is the density ratio over a Gamma(k) variable, so the ratio's root can be had unbiased.
    """
    scale = np.where(mi.counted, 1, np.exp(digamma(mi.k) / 2) / poch(mi.k, 0.5))
    return Terms(1 - scale * np.exp(-mi.values / 2), mi.k).estimate(most=1)
