import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

from engine.errors import InputError
from engine.jobs import finish
from engine.simulators import textbook
from engine.simulators.catalogue import SIMULATORS


def runs_of(name, runs, seed=0):
    return {column.name: column.values for column in finish(SIMULATORS[name].simulate(runs, seed)).columns}


def assert_mean(values, expected):
    assert abs(values.mean() - expected) < 4 * values.std() / np.sqrt(len(values))


@pytest.mark.parametrize("name", SIMULATORS)
def test_a_seed_gives_the_same_runs_on_any_number_of_cores(name, monkeypatch):
    monkeypatch.setenv("STOCHSENSE_THREADS", "1")
    alone = runs_of(name, 70, seed=3)
    monkeypatch.setenv("STOCHSENSE_THREADS", "3")
    np.testing.assert_equal(runs_of(name, 70, seed=3), alone)
    assert not np.array_equal(next(iter(runs_of(name, 70, seed=4).values())), next(iter(alone.values())))


@pytest.mark.parametrize("name", SIMULATORS)
def test_the_inputs_follow_the_declared_distribution(name):
    table, declared = finish(SIMULATORS[name].simulate(200)), SIMULATORS[name].declared
    inputs = [column.name for column in table.columns if column.role == "input"]
    assert table.runs == 200
    assert {column.role for column in table.columns[len(inputs) :]} == {"output"}
    assert list(declared.marginals) == ([] if name == "normal-inverse-gamma" else inputs)
    for column, law in declared.marginals.items():
        assert stats.kstest(table[column].values, law.cdf).pvalue > 1e-3


@pytest.mark.parametrize(("runs", "seed"), [(0, 0), (1_000_001, 0), (5, -1)])
def test_impossible_requests_are_refused(runs, seed):
    with pytest.raises(InputError):
        runs_of("gaussian", runs, seed)


def test_the_catalogue_is_light():
    code = "import sys, engine.simulators.catalogue; assert not {'numpy', 'pydantic'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_mixture_has_its_conditional_entropy():
    x, y = runs_of("mixture", 100_000).values()
    line = np.exp(-30 * x**6)
    density = line * stats.norm.pdf(y, 2 * x, 0.005**0.5) + (1 - line) * stats.norm.pdf(y, x**4, 0.2)
    assert_mean(-np.log(density), -0.555673103)


def test_the_gaussian_has_its_mutual_information():
    x, y = runs_of("gaussian", 100_000).values()
    assert_mean(stats.norm.logpdf(y, x) - stats.norm.logpdf(y, 0, 2), np.log(2))


@pytest.mark.parametrize(("nu", "expected"), [(1, 1.4127089564), (0.1, 2.2650830026)])
def test_the_normal_inverse_gamma_has_its_mutual_informations(nu, expected):
    mu, sigma2, y = textbook.normal_inverse_gamma(100_000, np.random.default_rng(0), nu).values()
    marginal = stats.t.logpdf(y, 0.2, scale=np.sqrt(1 + 1 / nu))
    assert_mean(stats.norm.logpdf(y, 0, np.sqrt(sigma2 * (1 + 1 / nu))) - marginal, 1.4724827594)
    assert_mean(stats.t.logpdf(y, 1.2, mu, np.sqrt((0.1 + nu * mu**2 / 2) / 0.6)) - marginal, expected)


def test_ishigami_has_its_variance():
    assert_mean((runs_of("ishigami", 100_000)["y"] - 3.5) ** 2, 13.8445879407)
