import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

from engine.inputs.points import latin_points
from engine.inputs.recognition import recognise
from engine.runs.table import Column
from tests.inputs.samples import recognised

LEVELS = (np.arange(200) + 0.5) / 200
LAWS = {
    "uniform": stats.uniform(-2, 7),
    "log-uniform": stats.loguniform(0.1, 30),
    "normal": stats.norm(2, 3),
    "log-normal": stats.lognorm(0.6, scale=5),
    "triangular": stats.triang(0.8, 1, 4),
    "beta": stats.beta(0.7, 3),
    "gamma": stats.gamma(3, scale=3),
    "weibull": stats.weibull_min(8, scale=2),
    "gumbel": stats.gumbel_r(1, 2),
    "exponential": stats.expon(scale=4),
}


def law_of(x):
    return recognise(Column("x", x), x)


@pytest.mark.parametrize("family", LAWS)
def test_the_true_family_is_found(family):
    rng = np.random.default_rng(1)
    found = [law_of(LAWS[family].rvs(1000, random_state=rng)).law.family for _ in range(10)]
    assert found.count(family) >= 8


@pytest.mark.parametrize(
    "draw",
    [
        *(lambda rng, n, law=law: law.rvs(n, random_state=rng) for law in LAWS.values()),
        lambda rng, n: rng.normal(6 * (rng.random(n) < 0.3)),
    ],
)
def test_the_posterior_covers_the_true_spread(draw):
    rng = np.random.default_rng(2)
    truth, hits = np.quantile(draw(rng, 200_000), LEVELS[5::10]).std(), 0
    for _ in range(30):
        found = law_of(draw(rng, 200))
        spreads = [found.draw(rng).quantile(LEVELS[5::10]).std() for _ in range(40)]
        hits += abs(np.mean(spreads) - truth) < 2 * np.std(spreads) + 0.002 * truth
    assert hits >= 24  # at 95%, fewer has probability 0.001


def test_a_latin_hypercube_pins_its_law():
    rng = np.random.default_rng(0)
    even, random = (law_of(LAWS["normal"].ppf(u)) for u in (latin_points(200, 1, rng)[:, 0], rng.random(200)))
    assert even.stratified and not random.stratified
    assert np.std([even.draw(rng).sd for _ in range(200)]) < 0.3 * 3 / np.sqrt(2 * 200)


def test_two_modes_and_a_point_mass_get_the_empirical_law():
    rng = np.random.default_rng(0)
    x = np.maximum(rng.normal(6 * (rng.random(2000) < 0.3)), 0)
    law = law_of(x).law
    assert law.family == "empirical"
    assert np.mean(law.quantile(LEVELS) == 0) == pytest.approx(np.mean(x == 0), abs=0.006)
    assert stats.ks_2samp(law.quantile(LEVELS), x).statistic < 0.02


def test_rounding_does_not_hide_a_family():
    assert law_of(np.random.default_rng(0).normal(3, 1, 1000).round(1)).law.family == "normal"


def test_level_probabilities_are_certain_only_in_a_planned_design():
    rng = np.random.default_rng(0)

    def first_shares(*counts):
        found = law_of(np.repeat(np.arange(1.0 * len(counts)), counts))
        return found.law.masses[0], np.array([found.draw(rng).masses[0] for _ in range(300)])

    assert np.ptp(first_shares(100, 100, 99)[1]) == 0
    estimate, draws = first_shares(95, 110, 95)
    assert estimate == pytest.approx(1 / 3) and 0 < draws.std() < 0.01
    estimate, draws = first_shares(12, 28)
    assert estimate == pytest.approx(0.3) and draws.std() > 0.06
    assert stats.kstest(first_shares(240, 60)[1], stats.beta(241, 61).cdf).pvalue > 0.01


def test_replicates_count_once():
    x = np.random.default_rng(0).normal(5, 2, (60, 2))
    assert recognised(np.repeat(x, np.arange(1, 61), axis=0)).marginals == recognised(x).marginals


@pytest.mark.parametrize("points", [1, 2, 5, 13, 40, 7000])
@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (0, 1e-200), (0, 1e200), (1e9, 1e-3), (-1e12, 1)])
@pytest.mark.filterwarnings("error")
def test_awkward_columns_give_finite_points(points, shift, scale):
    rng = np.random.default_rng(points)
    x = np.column_stack([rng.random(points), rng.standard_cauchy(points), rng.lognormal(0, 8, points), np.ones(points)])
    found = recognised(shift + scale * x).vary(rng)
    assert np.isfinite(found.sample(rng.random((700, 4)))[0]).all()


def test_the_default_path_imports_nothing_heavy():
    code = """
import sys, numpy as np
from tests.inputs.samples import recognised
from engine.inputs.points import lattice_points
rng = np.random.default_rng(0)
recognised(rng.gamma(2, size=(300, 3))).vary(rng).sample(lattice_points(1024, 3, rng))
assert not {"scipy.stats", "scipy.optimize", "scipy.spatial", "sklearn"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
