"""𝓗, the distribution of the knots."""

import numpy as np

from engine.arrays import Array
from engine.errors import InputError
from engine.models.thesis.kernels.parts import KnotPrior
from engine.models.thesis.priors import ThesisPriors


def knot_prior(priors: ThesisPriors, places: Array) -> KnotPrior:
    """𝓗 for the runs at `places`, (runs, p)."""
    ones = np.ones(places.shape[1])
    if priors.knots == "normal":
        return KnotPrior(priors.knot_mean * ones, priors.knot_spread * ones, 0)
    low = places.min(axis=0) if priors.grid_low is None else priors.grid_low * ones
    high = places.max(axis=0) if priors.grid_high is None else priors.grid_high * ones
    if (high <= low).any():
        raise InputError("The grid of knots ends before it starts. Set both its first and its last knot.")
    return KnotPrior(low, (high - low) / (priors.grid_points - 1), priors.grid_points)


def log_mean_kernel(knots: KnotPrior, x: Array, psi: float) -> Array:
    """log κ(x): the kernel at each row of `x`, averaged over the knots. It is a product over the inputs."""
    offsets = x - knots.origin
    if not knots.points:
        widening = 1 + 2 * psi * knots.unit**2
        return -(offsets**2 @ (psi / widening)) - np.log(widening).sum() / 2
    squares = (offsets - np.arange(knots.points)[:, None, None] * knots.unit) ** 2
    nearest = squares.min(axis=0)
    return (np.log(np.exp(np.maximum(psi * (nearest - squares), -50.0)).mean(axis=0)) - psi * nearest).sum(axis=1)
