"""A model that is told the simulator, so that a test sees the integration's error and no other."""

from unittest.mock import patch

import numpy as np

import stochsense
from stochsense.distributions import Declared, Normal
from stochsense.models import IndependentSampler, Law, LinearWarp, Mixture, Model

STANDARD = Normal(mean=0, sd=1)


class Exponential(LinearWarp):
    def output(self, latent):
        return np.exp(latent)

    def latent(self, y):
        return np.log(np.maximum(y, 1e-300))


class Known(Law):
    def __init__(self, mean, noise, inputs, warp):
        self._mean, self._noise, self.uses, self.warp = mean, noise, np.ones(inputs, bool), warp

    def mixture(self, x):
        means = (self._mean(*x.T) + np.zeros(len(x)))[None]
        return Mixture(np.ones_like(means), means, np.full_like(means, self._noise))


class Told(IndependentSampler):
    def __init__(self, sample, priors, inputs):
        self._name = sample.output.name

    def describe(self, draws=None):
        return {"name": np.array(self._name)}

    def draw(self, rng):
        return {"nothing": np.zeros(1)}


def declared(names, law=STANDARD, **more):
    return Declared(marginals=dict.fromkeys(names, law), **more)


def known(laws, means, noise=1e-3, warp=None, runs=2000, change=dict, **settings):
    """Analyse runs whose outputs have these means, by name, with the model that knows them."""
    rng, names, warp = np.random.default_rng(0), list(laws.marginals), warp or LinearWarp(0.0, 1.0)
    truths = {name: Known(mean, noise, len(names), warp) for name, mean in means.items()}
    x = stochsense.distributions.declared_distribution(laws).sample(rng.random((runs, len(names))))[0]
    table = dict(zip(names, x.T, strict=True)) | {name: law.sample(x, rng) for name, law in truths.items()}
    model = Model("told", "Told", "", "", Told, lambda dictionary: lambda draw: truths[str(dictionary["name"])])
    patch.dict(stochsense.MODELS, told=model).start()
    settings |= {"model": "told", "sampling": {"chains": 2}}
    return stochsense.analyze(change(table), list(means), names, distributions=laws, **settings)


def values(inputs, key):
    return np.array([each.measures[key].estimate for each in inputs])


def covers(found, truth):
    return found.low <= truth <= found.high
