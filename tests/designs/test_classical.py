"""The classical estimators against SALib's, on SALib's samples and on ours."""

import numpy as np
import pytest
from SALib.analyze import morris as analyze_morris
from SALib.analyze import sobol as analyze_sobol
from SALib.sample import morris as sample_morris
from SALib.sample import sobol as sample_sobol

from engine import Declared, InputError, make_design, table_from
from engine.designs.classical import classical_estimates
from engine.inputs.declared import Correlation
from engine.inputs.families import LogNormal, Normal, Uniform
from engine.inputs.tabulated import Categorical
from engine.runs.selection import Selection, select
from tests.designs import layouts
from tests.measures.cases import ishigami

PROBLEM = {"num_vars": 4, "names": list("abcd"), "bounds": [[-np.pi, np.pi]] * 3 + [[10, 500]]}
DECLARED = Declared(marginals={n: Uniform(low=a, high=b) for n, (a, b) in zip("abcd", PROBLEM["bounds"], strict=True)})
SOBOL, MORRIS = {"saltelli_first_order": "S1", "jansen_total": "ST"}, ("mu", "mu_star", "sigma")


def simulated(x):
    return 5 + ishigami(x) + 0.3 * np.random.default_rng(0).standard_normal(len(x))


def estimates(x, y):
    sample = select(
        table_from(dict(zip("abcdefgh", x.T, strict=False)) | {"y": y}, ["y"]),
        Selection(inputs=list("abcdefgh"[: x.shape[1]])),
    )[0]
    return classical_estimates(sample.design, sample.y)


def values(found, key, field="estimate"):
    return np.array([getattr(each[key], field) for each in found])


def assert_sobol(found, expected):
    for key, name in SOBOL.items():
        assert values(found, key) == pytest.approx(expected[name], abs=1e-12)


def assert_morris(found, expected):
    for name in MORRIS:
        assert values(found, f"morris_{name}") == pytest.approx(np.array(expected[name]), abs=1e-9)


@pytest.mark.parametrize("second_order", [False, True])
@pytest.mark.parametrize("scramble", [False, True])
def test_saltelli_and_jansen_equal_salibs(second_order, scramble):
    x = sample_sobol.sample(PROBLEM, 256, calc_second_order=second_order, scramble=scramble, seed=1)
    found, expected = (
        estimates(x, simulated(x)),
        analyze_sobol.analyze(PROBLEM, simulated(x), second_order, 2000, seed=1),
    )
    assert_sobol(found, expected)
    for key, name in SOBOL.items():
        assert values(found, key, "high") - values(found, key) == pytest.approx(expected[f"{name}_conf"], rel=0.15)


def test_the_order_of_the_runs_changes_no_estimate():
    x = sample_sobol.sample(PROBLEM, 128, calc_second_order=False, seed=1)
    y = simulated(x)
    stacked = np.arange(len(x)).reshape(-1, 6)[:, [0, 5, 1, 2, 3, 4]].T.ravel()
    for order in stacked, np.random.default_rng(0).permutation(len(x)):
        assert_sobol(estimates(x[order], y[order]), analyze_sobol.analyze(PROBLEM, y, calc_second_order=False))


def test_whole_numbers_that_coincide_change_no_estimate():
    x = np.floor(sample_sobol.sample(PROBLEM, 128, seed=1) / [2, 2, 2, 200])
    assert_sobol(estimates(x, simulated(x)), analyze_sobol.analyze(PROBLEM, simulated(x)))


@pytest.mark.parametrize("deleted", [False, True], ids=["marked", "deleted"])
def test_with_failed_runs_the_intervals_still_cover(deleted):
    rng, hits = np.random.default_rng(0), []
    for _ in range(25):
        x = layouts.saltelli(rng, 200, 3)
        y = np.where(rng.random(len(x)) < 0.08, np.nan, 2 * x[:, 0] + x[:, 1] + 0.5 * x[:, 2])
        found = estimates(*(part[np.isfinite(y) | (not deleted)] for part in (x, y)))
        hits += [
            e.low < share < e.high
            for each, share in zip(found, np.array([16, 4, 1]) / 21, strict=True)
            for e in each.values()
        ]
    assert 0.88 < np.mean(hits) < 1


@pytest.mark.parametrize(("levels", "trajectories"), [(4, 20), (6, 50), (8, 8)])
@pytest.mark.parametrize("laws", [{}, {"dists": ["unif", "unif", "unif", "logunif"]}], ids=["uniform", "log-uniform"])
def test_morris_equals_salibs(levels, trajectories, laws):
    x = sample_morris.sample(PROBLEM | laws, trajectories, levels, seed=1)
    y = simulated(x) + np.log(x[:, 3])
    assert_morris(estimates(x, y), analyze_morris.analyze(PROBLEM | laws, x, y, num_levels=levels))


def test_a_radial_designs_effects_are_slopes_times_ranges():
    x = layouts.radial(np.random.default_rng(0), 20, 3)
    found = estimates(x, x @ [3, -2, 0])
    assert values(found, "morris_mu") == pytest.approx([3, -2, 0] * np.ptp(x, axis=0))
    assert values(found, "morris_sigma") == pytest.approx([0, 0, 0], abs=1e-9)


def made(method, runs, declared=DECLARED):
    return np.column_stack([column.values for column in make_design(declared, runs, method).with_role("input")])


def test_salib_reads_the_designs_that_we_make():
    x = made("saltelli", 6 * 2048 + 5)
    expected = analyze_sobol.analyze(PROBLEM, ishigami(x), calc_second_order=False)
    assert len(x) == 6 * 2048 and expected["ST"] == pytest.approx([0.558, 0.442, 0.244, 0], abs=0.02)
    assert_sobol(estimates(x, ishigami(x)), expected)
    x = made("morris", 104)
    expected = analyze_morris.analyze(PROBLEM, x, x @ [1, -2, 0, 0.01], num_levels=4)
    assert len(x) == 100 and list(expected["mu"]) == pytest.approx([2 * np.pi, -4 * np.pi, 0, 4.9])
    assert_morris(estimates(x, x @ [1, -2, 0, 0.01]), expected)


def test_a_factorial_design_takes_every_category_and_as_many_levels_as_fit():
    laws = {"a": Uniform(low=2, high=5), "b": Categorical(names=("x", "y", "z")), "c": LogNormal(median=1, log_sd=1)}
    x = made("factorial", 74, Declared(marginals=laws))
    assert len(np.unique(x, axis=0)) == len(x) == 48
    assert np.unique(x[:, 0]) == pytest.approx([2, 3, 4, 5])
    assert laws["c"].cdf(np.unique(x[:, 2])) == pytest.approx([1 / 8, 3 / 8, 5 / 8, 7 / 8])
    assert len(made("factorial", 75, Declared(marginals=laws))) == 75


@pytest.mark.parametrize(("method", "fewest"), [("saltelli", 24), ("morris", 20), ("factorial", 16)])
def test_a_design_that_cannot_be_made_is_refused(method, fewest):
    with pytest.raises(InputError, match=f"at least {fewest} runs"):
        made(method, fewest - 1)
    pair = Correlation(first="a", second="b", value=0.5)
    with pytest.raises(InputError, match="a and b are joined"):
        made(method, 100, Declared(marginals=dict.fromkeys("ab", Normal(mean=0, sd=1)), correlations=[pair]))
