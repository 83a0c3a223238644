import numpy as np
import pytest
from scipy import stats

from engine.inputs.marginals import FAMILIES
from engine.inputs.tabulated import Categorical, Discrete, Empirical

LEVELS = (np.arange(2000) + 0.5) / 2000
TWINS = [
    ("uniform", {"low": -1, "high": 3}, stats.uniform(-1, 4)),
    ("log-uniform", {"low": 0.1, "high": 30}, stats.loguniform(0.1, 30)),
    ("normal", {"mean": 2, "sd": 3}, stats.norm(2, 3)),
    ("log-normal", {"median": 5, "log_sd": 0.6}, stats.lognorm(0.6, scale=5)),
    ("triangular", {"low": 1, "high": 5, "mode": 4}, stats.triang(0.75, 1, 4)),
    ("triangular", {"low": 1, "high": 5, "mode": 1}, stats.triang(0, 1, 4)),
    ("beta", {"low": 2, "high": 6, "alpha": 0.7, "beta": 3}, stats.beta(0.7, 3, 2, 4)),
    ("gamma", {"shape": 2, "scale": 3}, stats.gamma(2, scale=3)),
    ("weibull", {"shape": 3, "scale": 2}, stats.weibull_min(3, scale=2)),
    ("gumbel", {"location": 1, "scale": 2}, stats.gumbel_r(1, 2)),
    ("exponential", {"mean": 4}, stats.expon(scale=4)),
]


@pytest.mark.parametrize(("family", "parameters", "twin"), TWINS)
def test_a_family_agrees_with_scipy(family, parameters, twin):
    law, x = FAMILIES[family](**parameters), np.linspace(-10.01, 40, 300)
    assert set(law.parameters()) == set(parameters)
    assert law.quantile(LEVELS) == pytest.approx(twin.ppf(LEVELS))
    assert law.quick_quantile(LEVELS) == pytest.approx(twin.ppf(LEVELS), abs=1e-3 * twin.std())
    assert law.cdf(x) == pytest.approx(twin.cdf(x), abs=1e-12)
    assert law.density(x) == pytest.approx(twin.pdf(x), abs=1e-12)
    assert np.isfinite(law.quantile([0, 1])).all()


@pytest.mark.parametrize(("family", "parameters", "twin"), TWINS)
@pytest.mark.parametrize("top", [0.9, 1])
def test_truncation_rescales_the_law(family, parameters, twin, top):
    law = FAMILIES[family](**parameters, minimum=twin.ppf(0.2), maximum=twin.ppf(top) if top < 1 else None)
    x = twin.ppf(0.2 + (top - 0.2) * LEVELS)
    assert law.quantile(LEVELS) == pytest.approx(x)
    assert law.quick_quantile(LEVELS) == pytest.approx(x, abs=1e-3 * twin.std())
    assert law.cdf(x) == pytest.approx(LEVELS)
    assert law.density(x) == pytest.approx(twin.pdf(x) / (top - 0.2))
    assert law.density(twin.ppf(0.1)) == 0


@pytest.mark.parametrize("count", [3, 40])
def test_discrete_values_agree_with_scipy(count):
    rng = np.random.default_rng(0)
    values, masses = rng.permutation(2 * count)[:count], rng.dirichlet(np.ones(count))
    law, twin = (
        Discrete(values=values.tolist(), probabilities=masses.tolist()),
        stats.rv_discrete(values=(values, masses)),
    )
    x = np.arange(-1, 2 * count + 1)
    assert law.quantile(LEVELS) == pytest.approx(twin.ppf(LEVELS))
    assert law.cdf(x) == pytest.approx(twin.cdf(x))
    assert law.density(x) == pytest.approx(twin.pmf(x))


def test_a_category_without_probability_is_never_drawn():
    law = Categorical(names=("a", "b", "c", "d", "e"), probabilities=(0, 0.5, 0, 0.5, 0))
    assert set(law.quantile([0, 0.5, 0.7, 1])) == {1, 3}


@pytest.mark.parametrize("log_scale", [False, True])
def test_the_empirical_density_is_the_slope_of_its_distribution_function(log_scale):
    law = Empirical(values=(1, 2, 10), cumulative=(0, 0.6, 1), log_scale=log_scale)
    x = law.quantile(LEVELS)
    assert law.cdf(x) == pytest.approx(LEVELS)
    assert law.density(x) == pytest.approx((law.cdf(x + 1e-6) - law.cdf(x)) / 1e-6, rel=1e-4)
    assert law.density([0.5, 11]).tolist() == [0, 0]
