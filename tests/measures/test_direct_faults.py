"""Inputs on which other tools give wrong answers, through the direct route."""

import numpy as np
import pytest

from engine.errors import InputError
from engine.jobs import finish
from engine.measures.catalogue import MEASURES
from engine.measures.direct.analysis import analyse_direct
from engine.measures.request import Request
from engine.runs.reading import table_from
from engine.runs.selection import Selection, select
from tests.measures.cases import analysed, base_case, covers, values, verdicts

X, Y = base_case()


@pytest.fixture(scope="module")
def plain():
    return analysed(X, Y)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def through_a_table(y):
    table = table_from({"x1": X[:, 0], "x2": X[:, 1], "x3": X[:, 2], "y": y}, outputs=["y"])
    return finish(analyse_direct(select(table, Selection())[0], Request(), 0))


def assert_alike(result, plain, tolerance):
    for key in ("mi", "delta"):
        np.testing.assert_allclose(values(result, key), values(plain, key), atol=tolerance)


def test_base_case(plain):
    assert verdicts(plain)[:2] == ["influential"] * 2
    assert verdicts(plain)[2] != "influential"
    assert plain.inputs[0].rank_probabilities[0] > 0.99


def test_a_switch_that_forces_zero(rng):
    switch = rng.permutation(500) % 2
    measures = analysed(np.c_[X, switch], Y * switch).inputs[3].measures
    assert measures["delta"].estimate == pytest.approx(0.5, abs=0.01)
    assert measures["mi"].estimate == pytest.approx(np.log(2), abs=0.02)


def test_one_wild_output(plain):
    result = through_a_table(np.r_[1e10, Y[1:]])
    assert result.warnings
    assert_alike(result, plain, 0.02)
    assert verdicts(result)[:2] == ["influential"] * 2


@pytest.mark.parametrize(("x", "y"), [(X, Y + 1e10), (X, Y * 1e-20), (X, np.exp(4 * Y)), (X * [1e6, 1e-9, 1] + 3, Y)])
def test_units_and_warps(x, y, plain):
    result = analysed(x, y)
    assert_alike(result, plain, 0.005)
    assert verdicts(result) == verdicts(plain)


def test_one_missing_output():
    result = through_a_table(np.r_[Y[:-1], np.nan])
    assert (result.runs_used, result.runs_excluded, result.exclusions[0].runs) == (499, 1, (500,))


@pytest.mark.parametrize("seed", range(4))
def test_replicates(seed):
    result = analysed(*base_case(seed, points=50, replicates=10))
    assert verdicts(result)[0] == "influential" != verdicts(result)[2]
    assert values(result, "mi")[2] < 0.1
    assert result.noise_share.estimate == pytest.approx(0.09 / (0.09 + 5 / 12), abs=0.08)


def test_a_pure_interaction(rng):
    x = X - 0.5
    result = analysed(x, np.sign(x[:, 0] * x[:, 1]) + 0.3 * rng.standard_normal(500))
    for item, partner in zip(result.inputs[:2], ("x2", "x1"), strict=True):
        assert covers(item.measures["mi"], 0)
        assert item.verdict == "influential"
        assert f"interaction with {partner}" in item.note
    assert verdicts(result)[2] != "influential"


@pytest.mark.parametrize(("x", "y", "message"), [(X, np.ones(500), "same in every run"), (X[:8], Y[:8], "at least 12")])
def test_nothing_to_say(x, y, message):
    with pytest.raises(InputError, match=message):
        analysed(x, y)


def test_inert_levels_and_labels(rng):
    x = np.c_[X, rng.integers(0, 2, 500), rng.integers(0, 5, 500), rng.integers(0, 150, 500)]
    assert "influential" not in verdicts(analysed(x, Y, categories=(4, 5)))[2:]


def test_an_unused_input_that_follows_a_used_one(rng):
    follower = analysed(np.c_[X, X[:, 0] + 0.15 * rng.standard_normal(500)], Y, measures=("total_mi",)).inputs[3]
    assert follower.measures["mi"].low > 0.2
    assert covers(follower.measures["total_mi"], 0)
    assert "depends on other inputs" in follower.note


@pytest.mark.parametrize("y", [X[:, 0], np.sin(9 * X[:, 0]), np.maximum(X[:, 0], 0.5)])
def test_an_output_fixed_by_one_input(y):
    result = analysed(X, y)
    mi = result.inputs[0].measures["mi"]
    assert (mi.unbounded, mi.estimate, mi.high) == (True, None, None)
    assert [verdict == "influential" for verdict in verdicts(result)] == [True, False, False]


@pytest.mark.parametrize("y", [X[:, 0] + 0.01 * X[:, 2], (X[:, 0] > 0.5) * 1.0])
def test_strong_but_finite_information_is_a_number(y):
    assert analysed(X, y).inputs[0].measures["mi"].estimate > 0.6


def test_the_same_seed_gives_the_same_numbers_on_any_number_of_cores(monkeypatch):
    def on(threads, seed):
        monkeypatch.setenv("STOCHSENSE_THREADS", threads)
        return analysed(X[:100], Y[:100], seed=seed, measures=tuple(MEASURES), interactions=True)

    assert on("1", seed=0) == on("3", seed=0) != on("3", seed=1)
