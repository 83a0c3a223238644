"""The tables of Plischke and Borgonovo (2016), on Ishigami's function at Sobol points."""

from functools import cache, partial
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import qmc

from engine.measures.classes import class_measure
from engine.measures.cosine import cosi, quantile_indicators
from engine.measures.dependence import distance_correlation, hsic, hsic_quotient
from engine.measures.energy import energy_measure
from tests.measures.cases import ishigami


@cache
def sobol_runs(runs):
    x = (2 * qmc.Sobol(4, scramble=False).random(2 * runs)[1 : runs + 1] - 1) * np.pi
    return x, ishigami(x)


def singly(estimator, runs=512, **options):
    x, y = sobol_runs(runs)
    return np.array([estimator(column, y, **options) for column in x.T])


def in_pairs(form):
    x, y = sobol_runs(512)
    return [distance_correlation(x[:, pair], y, form) for pair in combinations(range(4), 2)]


def by_classes(key, classes, runs=512):
    return singly(partial(class_measure, key), runs, classes=classes)


TABLES = {
    "pearson": lambda: singly(np.corrcoef)[:, 0, 1],
    "first_order_cosi": lambda: singly(cosi),
    "dcor_slides": lambda: singly(distance_correlation, form="slides"),
    "dcor_biased": lambda: singly(distance_correlation),
    "dcor_unbiased_squared": lambda: singly(distance_correlation, form="unbiased"),
    "dcor_pairs_slides": lambda: in_pairs("slides"),
    "dcor_pairs_biased": lambda: in_pairs("biased"),
    "dcor_pairs_unbiased_squared": lambda: in_pairs("unbiased"),
    "gamma_M16": lambda: by_classes("gini", 16),
    "gamma_star_M16": lambda: by_classes("gini_invariant", 16),
    "gamma_star_M16_divisor_n_minus_1": lambda: by_classes("gini_invariant", 16) * 512 / 511,
    "gamma_M32": lambda: by_classes("gini", 32),
    "gamma_M32_n8192": lambda: by_classes("gini", 32, 8192),
    "kolmogorov_smirnov_M32_n8192": lambda: by_classes("ks", 32, 8192),
    "kuiper_M32_n8192": lambda: by_classes("kuiper", 32, 8192),
    "delta_M32_n8192": lambda: by_classes("delta", 32, 8192),
    "kullback_leibler_M32_n8192": lambda: by_classes("mi", 32, 8192),
    "hellinger_M32_n8192": lambda: by_classes("hellinger", 32, 8192),
    "quantile_indicators": lambda: singly(quantile_indicators),
    "quantile_indicator_mean": lambda: singly(quantile_indicators).mean(axis=1),
    "hsic": lambda: singly(hsic),
    "hsic_quotient": lambda: singly(hsic_quotient),
}


@pytest.mark.parametrize("name", TABLES)
def test_table_is_reproduced(name, reference):
    expected, found = reference["ishigami_sobol_sample"][name], TABLES[name]()
    np.testing.assert_allclose(found, expected["value"], rtol=0, atol=expected["tolerance"])
    if "printed" in expected:
        np.testing.assert_allclose(found, expected["printed"], rtol=0, atol=expected["printed_tolerance"])


def test_energy_measure_of_a_scalar_is_gini():
    np.testing.assert_allclose(singly(energy_measure), by_classes("gini", 16), atol=1e-12)


def test_invariant_gini_of_a_monotone_link():
    x = sobol_runs(512)[0][:, 0]
    assert class_measure("gini_invariant", x, np.exp(x), 16) == pytest.approx(1 - 1 / 16, abs=1e-3)
