import numpy as np
import pytest
from pydantic import ValidationError
from scipy import stats

from engine.errors import InputError
from engine.models.thesis.elicitation import (
    PsiPrior,
    expected_correlation,
    input_pairs,
    pair_correlation,
    psi_prior_from_correlations,
    psi_prior_from_quantiles,
)
from engine.models.thesis.previews import correlation_curve, preview
from engine.models.thesis.priors import PRESETS, ThesisPriors
from tests.models.thesis.samples import mixture_sample, sample_of

DEFAULTS, MIXTURE = ThesisPriors(), PRESETS["Thesis: mixture study"]


def assert_matches(found, figure):
    np.testing.assert_allclose(found, figure["value"], rtol=0, atol=figure["tolerance"])


def test_prior_from_quantiles(reference):
    figures = reference["psi_prior"]
    mean, variance = psi_prior_from_quantiles(0.01, 0.5)
    assert_matches([mean, np.sqrt(variance)], figures["mean_sd_from_quantiles_0.01_0.5"])
    assert_matches(psi_prior_from_quantiles(0.06, 1), figures["mean_variance_from_quantiles_0.06_1"])
    assert_matches(PsiPrior(2, 0.5).quantiles(), figures["quantiles_from_mean_2_variance_0.5"])


def test_pair_correlation(reference):
    figure = reference["psi_prior"]["pair_correlation"]
    pair = input_pairs(DEFAULTS, 2)._replace(first=np.array([figure["x"]]), second=np.array([figure["x_prime"]]))
    found = [pair_correlation(pair, psi, lam)[0] for psi, lam in zip(figure["psi"], figure["lambda"], strict=True)]
    assert_matches(found, figure)


@pytest.mark.parametrize("inputs", [1, 2, 5, 12])
def test_expected_correlation(reference, inputs):
    figure = reference["psi_prior"]["expected_correlation"][f"p={inputs}"]
    assert_matches(expected_correlation(input_pairs(DEFAULTS, inputs, 2**18), figure["psi"]), figure)
    live = expected_correlation(input_pairs(DEFAULTS, inputs), figure["psi"])
    np.testing.assert_allclose(live, figure["value"], atol=0.003)


def test_expected_correlation_with_grid_knots(reference):
    figure = reference["psi_prior"]["expected_correlation_mixture_study"]
    assert_matches(expected_correlation(input_pairs(MIXTURE, 1, 2**16), figure["psi"]), figure)
    from_runs = expected_correlation(input_pairs(MIXTURE, mixture_sample(2000, 0)), figure["psi"])
    np.testing.assert_allclose(from_runs, figure["value"], atol=0.04)


def test_a_fine_grid_weighted_as_a_normal_gives_the_closed_form():
    pairs = input_pairs(ThesisPriors(knot_mean=0.4, knot_spread=1.7), 1, 8)
    knots = np.linspace(-15, 15, 3001)
    a, b = (np.exp(-0.6 * (x - knots) ** 2) for x in pairs[:2])
    ka, kb, kaa, kbb, kab = np.array([a, b, a * a, b * b, a * b]) @ stats.norm.pdf(knots, 0.4, 1.7) * 0.01
    expected = kab * np.sqrt((4 * ka / kaa - 1) * (4 * kb / kbb - 1)) / (2 * (ka + kb) - kab)
    np.testing.assert_allclose(pair_correlation(pairs, 0.6, 2.0), expected)


@pytest.mark.parametrize("priors, inputs", [(DEFAULTS, 1), (DEFAULTS, 30), (MIXTURE, 2)])
def test_target_correlations_become_the_quantiles(priors, inputs):
    pairs = input_pairs(priors, inputs)
    quantiles = psi_prior_from_correlations(pairs, 0.2, 0.9, 2.0).quantiles()
    np.testing.assert_allclose(expected_correlation(pairs, quantiles, 2.0), [0.9, 0.2], atol=1e-6)
    curve = correlation_curve(priors, pairs)
    assert curve.y[0] > 0.95 and curve.y[-1] < 0.2 and (np.diff(curve.y) < 0).all()


@pytest.mark.parametrize("low, high", [(0.9, 0.2), (0.0, 0.5), (0.5, 1.0), (np.nan, 0.5)])
def test_impossible_targets_are_refused(low, high):
    with pytest.raises(InputError, match="correlation"):
        psi_prior_from_correlations(input_pairs(MIXTURE, 1), low, high)


def test_a_target_below_the_share_of_equal_runs_is_refused():
    pairs = input_pairs(DEFAULTS, sample_of(np.arange(100) % 2, np.arange(100)))
    with pytest.raises(InputError, match=r"limit is 0\.[45]"):
        psi_prior_from_correlations(pairs, 0.2, 0.9)


@pytest.mark.parametrize("bad", [{"noise_shape": 0}, {"grid_low": 1, "grid_high": 1}, {"centre_mean": np.inf}])
def test_impossible_priors_are_refused(bad):
    with pytest.raises(ValidationError):
        ThesisPriors(**bad)


@pytest.mark.parametrize("priors", PRESETS.values())
def test_every_field_is_explained_and_drawn(priors):
    for name, field in ThesisPriors.model_fields.items():
        assert field.title and field.description
        if name != "standardise":
            curve = preview(priors, name, 1)
            assert (np.diff(curve.x) > 0).all() and np.isfinite(curve.y).all() and curve.y.max() > 0


def test_previews_are_the_priors_densities():
    priors = ThesisPriors(noise_shape=3, noise_scale=2, stick_concentration=2.5, log_psi_mean=1, scatter_freedom=7)
    x, y, *_ = preview(priors, "noise_scale", 2)
    np.testing.assert_allclose(y, stats.invgamma.pdf(x**2, 3, scale=2) * 2 * x**2)
    x, y, *_ = preview(priors, "stick_concentration", 2)
    np.testing.assert_allclose(y, stats.beta.pdf(x, 1, 2.5))
    x, y, *_ = preview(priors, "log_psi_mean", 2)
    np.testing.assert_allclose(y, stats.norm.pdf(np.log(x), 1, np.sqrt(0.515)))
    x, y, *_ = preview(priors, "scatter_scale", 2)
    logs = np.log(stats.invwishart.rvs(7, np.eye(3), 20_000, random_state=0)[:, 0, 0]) / 2
    assert np.trapezoid(y * np.log(x), np.log(x)) == pytest.approx(logs.mean(), abs=0.015)
