"""The posterior predictive of one draw: a normal per cluster, and a broad one for clusters not yet seen."""

import numpy as np

from engine.arrays import Array, Arrays
from engine.models.law import Law, Mixture
from engine.models.thesis.encoding import Encoding
from engine.models.thesis.kernels.densities import base_moments
from engine.models.thesis.kernels.weights import cluster_weights


class ThesisLaw(Law):
    def __init__(self, draw: Arrays, encoding: Encoding) -> None:
        self.warp = encoding.warp
        self.uses = np.ones(encoding.inputs, dtype=bool)
        self._draw, self._encoding = draw, encoding

    def mixture(self, x: Array) -> Mixture:
        regressors = self._encoding.regressors(x)
        return self.encoded_mixture(regressors, self._encoding.places(regressors))

    def encoded_mixture(self, regressors: Array, places: Array) -> Mixture:
        """`mixture` at points that are already encoded."""
        draw, noise = self._draw, float(self._draw["noise"])
        weights, means, scales = np.empty((3, len(draw["groups"]) + 1, places.shape[1]))
        psi = float(draw["psi"])
        cluster_weights(places, draw["strengths"], draw["knots"], psi, draw["groups"], draw["shares"], weights)
        scales[:-1] = np.sqrt(noise)
        np.matmul(draw["coefficients"], regressors, out=means[:-1])
        means[-1], variances = base_moments(regressors, noise, draw["base_mean"], draw["base_covariance"])
        scales[-1] = np.sqrt(np.maximum(variances, noise))
        return Mixture(weights, means, scales)
