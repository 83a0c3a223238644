"""Predictions and responses, against laws known in closed form."""

import numpy as np
import pytest
from scipy.stats import norm

from engine import InputError, analyze, finish
from engine.exploring.clustering import clustering, trend_line
from engine.exploring.fitted import fitted
from engine.exploring.predictive import Predictor
from engine.exploring.response import LEVELS, response
from engine.fitting.convergence import converging
from engine.inputs.families import Normal
from engine.inputs.tabulated import Categorical, Discrete
from engine.inputs.values import landmarks, spaced, typical
from tests.exploring.conftest import NOISE, QUICK, linear_runs


def test_the_predictive_density_is_the_true_normal(linear):
    found = Predictor(fitted(linear, "y")).at([0.5, -0.4, 0.0])
    truth, (low, median, high) = norm(0.3, NOISE), found.density
    assert np.trapezoid(abs(median - truth.pdf(found.y)), found.y) < 0.17
    assert found.quantiles == pytest.approx(truth.ppf([0.05, 0.5, 0.95]), abs=0.17)
    assert (low <= median).all() and (median <= high).all() and (high - low).max() > 0.03
    assert np.trapezoid(found.overall, found.y) == pytest.approx(1, abs=0.02)
    assert not len(found.masses)


def test_a_skewed_output_gets_the_density_of_its_logarithm():
    runs = linear_runs()
    found = Predictor(fitted(analyze(runs | {"y": np.exp(2 * runs["y"])}, "y", sampling=QUICK), "y")).at([0, 0, 0])
    assert found.logarithmic
    assert found.density.median == pytest.approx(norm.pdf(np.log(found.y), 0, 2 * NOISE), abs=0.06)


def test_a_point_mass_has_its_own_probability_and_the_density_the_rest(censored):
    found = Predictor(censored("floor")).at([0.25, 0])
    assert found.masses.tolist() == [0]
    assert found.probabilities.median == pytest.approx([norm.cdf(-0.5)], abs=0.06)
    assert np.trapezoid(found.density.median, found.y) + found.probabilities.median[0] == pytest.approx(1, abs=0.02)
    assert found.density.median.max() == pytest.approx(norm.pdf(0, 0, 0.5), rel=0.15)


def test_a_binary_output_has_probabilities_only(censored):
    found = Predictor(censored("over")).at([0.25, 1])
    assert not len(found.y)
    assert found.probabilities.median == pytest.approx(norm.cdf([-0.5, 0.5]), abs=0.1)


def test_the_response_lets_the_other_inputs_vary(linear):
    found = finish(response(fitted(linear, "y"), "a"))
    middle = abs(found.values) < 1.2
    truth = found.values + np.hypot(0.5, NOISE) * norm.ppf(LEVELS)[:, None]
    assert found.quantiles[:, middle] == pytest.approx(truth[:, middle], abs=0.2)
    assert found.mean.median[middle] == pytest.approx(found.values[middle], abs=0.13)


def test_the_means_band_is_as_wide_as_least_squares_makes_it(adaptive):
    found = finish(response(fitted(adaptive, "y"), "a"))
    width = (found.mean.high - found.mean.low)[abs(found.values).argmin()]
    assert 0.5 < width / (2 * 1.96 * NOISE / np.sqrt(400)) < 2


def test_the_response_follows_dependent_inputs():
    runs = linear_runs()
    runs["c"] = 0.8 * runs["a"] + 0.6 * runs["c"]
    found = finish(response(fitted(analyze(runs, "y", ["a", "b", "c"], sampling=QUICK), "y"), "c"))
    assert np.polyfit(found.values, found.mean.median, 1)[0] == pytest.approx(0.8, abs=0.1)


def test_the_response_to_a_category_is_given_per_level(censored):
    found, x = finish(response(censored("over"), "kind")), np.linspace(-1, 1, 501)
    assert found.discrete and found.values.tolist() == [0, 1]
    assert found.mean.median == pytest.approx([norm.cdf(2 * (x - 1)).mean(), 0.5], abs=0.05)


def test_clusters_nest_in_groups_and_are_numbered_by_size(linear):
    found, model = clustering(fitted(linear, "y"), 1), fitted(linear, "y").problem.sampler
    _, groups, knots = model.clustering(linear.fits["y"].chains[1].state)
    assert (np.diff(np.bincount(found.clusters)) <= 0).all() and (np.diff(np.bincount(found.groups)) <= 0).all()
    assert len(set(zip(found.clusters, found.groups, strict=True))) == found.clusters.max() + 1
    assert np.array_equal(found.knots[found.groups], knots[groups])


def test_a_trend_line_is_least_squares():
    runs = linear_runs(50)
    x, y = trend_line(runs["a"], runs["y"])
    assert y == pytest.approx(np.polyval(np.polyfit(runs["a"], runs["y"], 1), x))


def test_the_direct_route_cannot_be_explored():
    with pytest.raises(InputError, match="no model"):
        fitted(analyze(linear_runs(60), "y", model="direct"), "y")


def test_values_worth_looking_at():
    assert landmarks(Normal(mean=3, sd=2)) == pytest.approx([-1, 1, 3, 5, 7])
    assert typical(Categorical(names=("a", "b", "c"), probabilities=(0.3, 0.2, 0.5))) == 2
    assert spaced(Discrete(values=tuple(range(101))), 3).tolist() == [0, 50, 100]


def test_live_diagnostics_use_the_steps_that_every_chain_has_reached():
    rng = np.random.default_rng(0)
    mixed = [np.r_[np.full(20, 50.0 * n), rng.standard_normal(200 + 9 * n)] for n in range(4)]
    apart = [chain + n for n, chain in enumerate(mixed)]
    found = converging({"mixed": mixed, "apart": apart, "young": [chain[:22] for chain in mixed]}, 20, 1000)
    assert found["mixed"].rhat < 1.02 and found["mixed"].ess == pytest.approx(800, rel=0.25)
    assert found["apart"].rhat > 1.3 and np.isnan(found["young"].rhat)
