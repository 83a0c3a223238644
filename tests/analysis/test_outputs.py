"""Outputs of every kind, declared inputs and the checks, against closed forms and quadrature."""

import numpy as np
import pytest
from scipy import stats

import engine
from engine.exploring.fitted import fitted
from engine.inputs.declared import Declared
from engine.inputs.families import Normal
from tests.analysis.conftest import BRIEF, analysed, ranked, values, verdicts

RUNS = 1500
X, UNUSED, NOISE = np.random.default_rng(0).standard_normal((3, RUNS))
NODES = stats.norm.ppf((np.arange(2000) + 0.5) / 2000)[:, None]


def information(cells):
    """From each node's probabilities of the output's cells."""
    return stats.entropy(cells.mean(axis=0)) - stats.entropy(cells, axis=1).mean()


def cut_at(edges):
    return information(np.diff(stats.norm.cdf(np.asarray(edges) - NODES), prepend=0, append=1))


CASES = {
    "yes or no": (X + NOISE > 0.5, cut_at([0.5])),
    "rounded": (np.round(X + NOISE), cut_at(np.arange(-6.5, 7))),
    "zeros": (np.maximum(X + NOISE, 0), cut_at(np.linspace(0, 7, 300))),
    "capped": (np.minimum(np.exp(X + NOISE), 2), cut_at(np.linspace(-7, np.log(2), 300))),
    "counts": (
        np.random.default_rng(1).poisson(np.exp(0.7 * X)),
        information(stats.poisson.pmf(np.arange(60), np.exp(0.7 * NODES))),
    ),
    "spread only": (
        np.exp(0.5 * X) * NOISE,
        information(np.diff(stats.norm.cdf(np.sinh(np.linspace(-4, 4, 400)) / np.exp(0.5 * NODES)))),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_each_kind_of_output(name):
    y, truth = CASES[name]
    found = analysed({"x": X, "unused": UNUSED, "y": y})
    mi = found.inputs[0].measures["mi"]
    assert abs(mi.estimate - truth) < 0.75 * (mi.high - mi.low) < 0.07
    assert verdicts(found) == ["influential", "negligible"]
    assert found.checks.coverage == pytest.approx(0.9, abs=0.035)
    assert found.checks.log_score_gain == pytest.approx(truth, abs=0.07)


def test_predictions_respect_the_bound_of_a_log_scale():
    analysis = engine.analyze({"x": X[:60], "y": np.exp(X + 0.3 * NOISE)[:60]}, "y", sampling=BRIEF)
    warp = next(law.warp for law in fitted(analysis, "y").laws if abs(law.warp.output(np.array(-30.0))) < 0.01)
    latent = np.linspace(-6, 2, 17)
    assert np.diff(np.log(warp.output(latent)), 2) == pytest.approx(np.zeros(15), abs=0.3)
    assert warp.latent(warp.output(latent)) == pytest.approx(latent)


def test_unordered_classes_are_measured_directly():
    found = analysed({"x": X, "unused": UNUSED, "y": np.array(["b", "c", "a"])[np.digitize(X + NOISE, [-1, 1])]})
    assert found.model == "direct"
    assert values(found) == pytest.approx([cut_at([-1, 1]), 0], abs=0.04)


def test_a_declared_distribution_replaces_the_design():
    declared = Declared(marginals={"x": Normal(mean=0, sd=0.5)})
    found = analysed({"x": X, "y": X + NOISE}, distributions=declared, measures=["mi_index"])
    assert values(found) == pytest.approx([0.5 * np.log(1.25)], abs=0.015)
    assert found.entropy.estimate == pytest.approx(0.5 * np.log(2 * np.pi * np.e * 1.25), abs=0.04)
    assert values(found, "mi_index") == pytest.approx(values(found) / found.entropy.estimate, rel=0.01)


def test_interactions_show_ishigamis_first_and_third_inputs():
    x = np.random.default_rng(2).uniform(-np.pi, np.pi, (3, 600))
    y = np.sin(x[0]) * (1 + 0.1 * x[2] ** 4) + 0.5 * x[1] + NOISE[:600]
    found = analysed({"x1": x[0], "x2": x[1], "x3": x[2], "y": y}, request={"interactions": True})
    strongest = max(found.sets, key=lambda item: item.mi.estimate)
    assert strongest.inputs == ("x1", "x3")
    assert strongest.mi.low > 0.05


def test_a_model_that_misses_the_effect_says_so_first():
    x = np.random.default_rng(3).uniform(-1, 1, 600)
    priors = {"log_psi_mean": -8, "log_psi_variance": 0.01}
    found = analysed({"x": x, "y": np.cos(9 * x) + 0.1 * NOISE[:600]}, model="thesis", thesis=priors)
    assert any("disagree about x" in warning for warning in found.warnings[:2])


def test_intervals_cover_the_truth():
    truth, hits = 0.5 * np.log(2), 0
    for seed in range(30):
        x, noise = np.random.default_rng([5, seed]).standard_normal((2, 150))
        mi = ranked({"x": x, "y": x + noise}, sampling=BRIEF).inputs[0].measures["mi"]
        hits += mi.low < truth < mi.high
    assert hits >= 25  # 95% intervals fall short of this one time in 300
