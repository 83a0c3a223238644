"""The monotone scales that the output may be modelled on, among which the sampler moves."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from engine.arrays import Array, Arrays
from engine.models.expansion.support import EXACT, SPIKE, Support

_STEPS = 48
_LEAST_BEND, _MOST_BEND = 1e-3, 10.0


class Warps(NamedTuple):
    """The candidate warps, each linear between the same knots of the output."""

    values: Array  # (warps, knots)
    log_jacobians: Array  # summed over the runs
    density_terms: Array  # the exact outputs' part of that, which brings a latent density to their own scale
    stretches: Array  # the mean log slope, by which the noise is rescaled on a change of warp
    shares: Array  # prior probabilities


class Family(NamedTuple):
    """Neighbouring rows are similar warps."""

    name: str
    share: float  # of the prior
    values: Array  # (warps, knots)
    slopes: Array


def families(support: Support, learn: bool = True) -> Iterator[Family]:
    """List the warps that are defined on the runs, or only the output's own scale."""
    y, ones = support.knots[None], np.ones((1, len(support.knots)))
    low, high, middle = y[0, 0], y[0, -1], np.interp(0.5, support.shares, y[0])
    yield Family("its own scale", 0.4, y - middle, ones)
    if y.size < 3 or not learn:
        return
    if support.levels is not None:
        yield Family("normal scores", 0.3, ndtri(support.shares)[None], ones)
    least, most = sorted([abs(low), abs(high)])
    if low * np.sign(high) >= 0 and most > 1.2 * least:
        sign, size = np.sign(low + high), abs(y) / most
        powers = np.arange(-19.5, 40)[:, None] / 20
        yield Family("a log scale", 0.2, sign * np.log(size), 1 / (size * most))
        yield Family("a power scale", 0.15, sign * size**powers / powers, size ** (powers - 1) / most)
    near = np.quantile(y, [0.05, 0.95])
    above = y - low + np.geomspace((near[0] - low) / 4, 3 * (high - low), _STEPS)[:, None]
    under = high - y + np.geomspace((high - near[1]) / 4, 3 * (high - low), _STEPS)[:, None]
    yield Family("a shifted log scale", 0.08, np.log(above), 1 / above)
    yield Family("a reflected log scale", 0.07, -np.log(under), 1 / under)
    yield Family("a logit scale", 0.05, np.log(above / under), 1 / above + 1 / under)
    bends = np.geomspace(np.ptp(np.quantile(y, [0.4, 0.6])) / 4, high - low, _STEPS)[:, None]
    yield Family("an asinh scale", 0.05, np.arcsinh((y - middle) / bends), 1 / np.hypot(y - middle, bends))
    if low < 0 < high:
        bends = np.geomspace(abs(y[y != 0]).min(), np.median(abs(y[y != 0])), _STEPS // 2)[:, None]
        yield Family("a signed log scale", 0.01, np.arcsinh(y / bends), 1 / np.hypot(y, bends))


class Candidates:
    """Every warp that is defined on the runs, standardised and tabulated at the outcome's knots."""

    def __init__(self, support: Support, offered: Iterable[Family]) -> None:
        self._support = support
        with np.errstate(all="ignore"):
            families = list(offered)
            values, spreads = _standardise(np.vstack([family.values for family in families]), support.shares)
            slopes = np.vstack([family.slopes for family in families]) / spreads
            log_slopes = np.log(slopes if support.levels is None else np.diff(values))
        for end, inner in (0, 1), (-1, -2):
            if support.knots[end] in support.masses:  # a power's slope at a censoring zero is infinite, and not needed
                log_slopes[:, end] = log_slopes[:, inner]
        usable = np.isfinite(values).all(axis=1) & np.isfinite(log_slopes).all(axis=1)
        values, self._log_slopes = values[usable], log_slopes[usable]
        stretches = self._log_slopes @ self._counts(slice(None)) / np.count_nonzero(support.ties < SPIKE)
        self._stretches = stretches - stretches.max()
        ends = np.exp(self._stretches)[:, None] + 1e-9  # censored values lie here, and stretch as the noise does
        self.values = np.hstack([values[:, :1] - ends, values, values[:, -1:] + ends])
        shares = np.concatenate([np.full(len(f.values), f.share / len(f.values)) for f in families])[usable]
        self._shares = shares / shares.sum()
        self.names = np.concatenate([[family.name] * len(family.values) for family in families])[usable]

    def _counts(self, rows: Array | slice) -> Array:
        """How many of the runs each log slope applies to: at a knot, or across a bounded level."""
        support, size = self._support, len(self._support.knots)
        if support.levels is not None:
            return np.bincount(support.segments[rows], minlength=size + 1)[1:-1]
        nearest = support.segments[rows] - (support.fractions[rows] < 0.5)
        return np.bincount(nearest[support.ties[rows] == EXACT], minlength=size)

    def describe(self, numbers: Array) -> Arrays:
        """Tabulate the warps with these numbers, each with its slope and its bend at either end."""
        support, values, log_slopes = self._support, self.values[numbers, 1:-1], self._log_slopes[numbers]
        slopes, bends = np.ones((2, len(numbers), 2))
        if support.levels is None:
            ends, inner = [0, -1], np.array([1, -1]) * min(3, len(support.knots) - 1) + [0, -1]
            runs, slopes = abs(values[:, ends] - values[:, inner]), np.exp(log_slopes[:, ends])
            bends = (log_slopes[:, ends] - log_slopes[:, inner]) / np.where(runs > 0, runs, np.inf)
            bends = np.where(bends < -_LEAST_BEND, np.maximum(bends, -_MOST_BEND), np.maximum(bends, _LEAST_BEND))
        levels = np.zeros(0) if support.levels is None else support.levels
        atoms = {"levels": levels, "masses": np.array(support.masses, float), "spikes": np.array(support.spikes, float)}
        return atoms | {"knots": support.knots, "warps": numbers, "values": values, "slopes": slopes, "bends": bends}

    def most_normal(self) -> int:
        """The warp under which the outputs, inputs aside, are likeliest to be standard normal."""
        counts, values = self._counts(slice(None)), self.values[:, 1:-1]
        values = values if self._support.levels is None else (values[:, 1:] + values[:, :-1]) / 2
        return int(np.argmax((self._log_slopes - 0.5 * values**2) @ counts + np.log(self._shares)))

    def like(self, others: Candidates, number: int) -> int:
        """Find the warp that stands here where a warp does among another output's; failing that, the most normal."""
        own, theirs = (np.flatnonzero(each.names == others.names[number]) for each in (self, others))
        return int(own[number - theirs[0]]) if len(own) == len(theirs) else self.most_normal()

    def quantiles(self, number: int) -> Array:
        """Give evenly spaced quantiles of the outputs under a warp."""
        return np.interp((np.arange(200) + 0.5) / 200, self._support.shares, self.values[number, 1:-1])

    def log_jacobian(self, rows: Array, numbers: int | slice = slice(None)) -> Array:
        """Sum the log slopes of some warps over the rows."""
        counts = self._counts(rows)
        censored = np.count_nonzero(self._support.ties[rows] < SPIKE) - counts.sum()
        return self._log_slopes[numbers] @ counts + censored * self._stretches[numbers]

    def on(self, rows: Array) -> Warps:
        density_terms = self._log_slopes @ self._counts(rows) * (self._support.levels is None)
        return Warps(self.values, self.log_jacobian(rows), density_terms, self._stretches, self._shares)


def _standardise(values: Array, shares: Array) -> tuple[Array, Array]:
    """Match each warp to the normal scores, as a probability plot does; unlike moments, that survives censoring."""
    scores = ndtri(shares)
    if len(shares) == 1:
        return scores[None], np.ones((1, 1))
    weights = np.gradient(shares) / np.gradient(shares).sum()
    offsets = scores - weights @ scores
    spreads = (values @ (weights * offsets) / (weights @ offsets**2))[:, None]
    return (values - (values @ weights)[:, None]) / spreads + weights @ scores, spreads
