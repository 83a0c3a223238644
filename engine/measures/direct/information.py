"""Information measures with their errors, from each unit's term of the KSG estimator."""

from typing import NamedTuple

import numpy as np
from scipy.special import digamma, poch

from engine.arrays import Array
from engine.measures.direct.coordinates import Coordinates
from engine.measures.direct.interval import around, bounded, margin, standard_error
from engine.measures.ksg import local_information
from engine.result import Estimate

_OVERLAP = 1.2  # neighbours' terms are correlated, so their mean varies this much more than independent terms' would
_FEWEST, _MOST = 3, 32  # neighbours


class Terms(NamedTuple):
    """One term per layer and unit, from `k` neighbours. `blur` is what neighbourhoods of that size are judged to hide."""

    values: Array
    k: int
    blur: float = 0.0

    @property
    def value(self) -> float:
        return float(self.values.mean()) + self.blur

    @property
    def error(self) -> float:
        return _OVERLAP * standard_error(self.values.mean(axis=0))

    @property
    def reach(self) -> float:
        return margin(self.error, self.values.shape[1] - 1) + abs(self.blur)

    def plus(self, other: "Terms", sign: int = 1) -> "Terms":
        """Unit by unit, so that the error allows for what the two share."""
        return Terms(self.values + sign * other.values, self.k, self.blur + sign * other.blur)

    def estimate(self, most: float = np.inf) -> Estimate:
        return around(self.value, self.reach, most=most)

    def signed_estimate(self) -> Estimate:
        return bounded(self.value, self.value - self.reach, self.value + self.reach, least=-np.inf)


def terms_at(k: int, *variables: Coordinates) -> Terms:
    """Of I(first; second), or I(first; second | third), layer by layer: replicates never meet."""
    layers = max(len(variable.points) for variable in variables)
    x, y, *given = (np.broadcast_to(v.points, (layers, *v.points.shape[1:])) for v in variables)
    return Terms(np.array([local_information(u, v, k, *z) for u, v, *z in zip(x, y, *given, strict=True)]), k)


def most_neighbours(*variables: Coordinates) -> int:
    units = variables[0].points.shape[1]
    return int(max(_FEWEST, min(_MOST, np.sqrt(units), *(variable.scarcest / 3 for variable in variables))))


def information(*variables: Coordinates) -> Terms:
    """Many neighbours quieten the noise of a weak link; a strong link has fine structure, which needs few."""
    pilot = terms_at(most_neighbours(*variables), *variables)
    dimensions = sum(variable.points.shape[2] for variable in variables)
    k = max(_FEWEST, round(pilot.k * np.exp(-5 * (dimensions - 1) * max(pilot.value - pilot.reach, 0))))
    if k > 0.75 * pilot.k and k > _FEWEST:
        return pilot
    terms = terms_at(k, *variables)
    if dimensions == 2 or terms.value < terms.reach:
        return terms
    # The loss grows as the neighbourhood's squared width. Half is put back, and the interval spans none to all of it.
    loss = (terms.value - terms_at(2 * k, *variables).value) / (2 ** (2 / dimensions) - 1)
    return terms._replace(blur=max(loss, 0) / 2)


def hellinger(mi: Terms) -> Estimate:
    """A term's exponential is the density ratio over a Gamma(k) variable, so the ratio's root can be had unbiased."""
    return Terms(1 - np.exp((digamma(mi.k) - mi.values) / 2) / poch(mi.k, 0.5), mi.k).estimate(most=1)
