"""A design's name, and its independent draws."""

import numpy as np
import pytest
from scipy.stats import qmc

from engine.designs.idle import idle_inputs
from engine.designs.labels import group_count
from engine.designs.naming import design_result
from engine.exploring.held_out import folds
from engine.runs.reading import table_from
from engine.runs.selection import Selection, select
from tests.designs import layouts as L
from tests.measures.cases import sample_of


def design_of(x, y=None, categories=()):
    return sample_of(x, np.random.default_rng(0).random(len(x)) if y is None else y, categories).design


def correlated(rng, runs, inputs, share):
    return np.sqrt(share) * rng.standard_normal((runs, 1)) + np.sqrt(1 - share) * rng.standard_normal((runs, inputs))


def sorted_by(weights, x):
    return x[np.argsort(x @ weights)]


INDEPENDENT_ROWS = {
    "plain": lambda r: r.random((300, 5)),
    "few runs of many inputs": lambda r: r.random((40, 20)),
    "rounded": lambda r: r.normal(size=(2000, 5)).round(1),
    "two significant digits": lambda r: np.char.mod("%.2g", r.lognormal(0, 2, (3000, 3))).astype(float),
    "levels": lambda r: r.integers(0, 4, (300, 6)),
    "levels that fill their grid": lambda r: r.integers(0, 3, (500, 3)),
    "rare switches": lambda r: r.random((300, 6)) < 0.1,
    "levels beside numbers": lambda r: np.c_[r.integers(0, 3, (300, 4)), r.random((300, 2))],
    "dependent levels": lambda r: correlated(r, 1000, 8, 0.8).round().clip(-2, 2),
    "dependent and rounded": lambda r: correlated(r, 1000, 3, 0.98).round(1),
    "one input in two units": lambda r: np.c_[np.outer(r.integers(1, 11, 300), [1, 3]), r.random(300)],
    "mostly zero": lambda r: r.random((500, 4)) * (r.random((500, 4)) < 0.3),
    "sorted by an input": lambda r: sorted_by([1, 0, 0, 0], correlated(r, 500, 4, 0.7)),
    "sorted by something else": lambda r: sorted_by([2, 1, 0, 0], r.random((500, 4))),
}
# Each has its kind, and the independent draws of its first input.
PLANNED = {
    "lhs": (lambda r: qmc.LatinHypercube(5, rng=r).random(100), "latin_hypercube", 100),
    "sobol, unscrambled": (lambda r: L.sobol(r, 1024, 6, scramble=False), "latin_hypercube", 1024),
    "replicates": (lambda r: np.repeat(r.random((40, 3)), 10, axis=0), "random", 40),
    "grid": (lambda r: r.permutation(np.tile(L.grid(5, 4, 3), (5, 1))), "factorial", 300),
    "half a grid": (lambda r: np.tile(L.grid(2, 2, 2, 2)[L.grid(2, 2, 2, 2).sum(1) % 2 == 0], (4, 1)), "factorial", 32),
    "saltelli": (lambda r: L.saltelli(r, 64, 6), "saltelli", 128),
    "saltelli, second order": (lambda r: L.saltelli(r, 64, 6, second_order=True), "saltelli", 128),
    "saltelli, stacked": (lambda r: L.saltelli(r, 64, 6, stacked=True), "saltelli", 128),
    "saltelli, two inputs, shuffled": (lambda r: r.permutation(L.saltelli(r, 64, 2)), "saltelli", 128),
    "saltelli, shuffled, with gaps": (lambda r: r.permutation(L.failing(r, L.saltelli(r, 64, 6))), "saltelli", 128),
    "saltelli, replicated": (lambda r: np.repeat(L.saltelli(r, 32, 4), 3, axis=0), "saltelli", 64),
    "saltelli, with a further column": (lambda r: np.c_[L.saltelli(r, 64, 4), r.random(384)], "nested", 128),
    "morris": (lambda r: L.morris(r, 30, 8), "morris", 60),
    "morris, shuffled": (lambda r: r.permutation(L.morris(r, 10, 20)), "morris", 20),
    "morris, radial": (lambda r: L.radial(r, 20, 6), "morris", 40),
    "one at a time": (lambda r: np.repeat(L.one_at_a_time(3, 6), 5, axis=0), "one_at_a_time", 90),
    "crossed": (lambda r: r.permutation(L.crossed(r.random((25, 3)), r.random((20, 2)))), "crossed", 25),
    "nested": (lambda r: L.nested(r, r.random((8, 3)), 50, 2), "nested", 8),
    "nested, on levels": (lambda r: r.permutation(L.nested(r, r.integers(0, 3, (20, 6)), 30, 2)), "nested", 20),
    "optimiser": (lambda r: L.evolution(r, 20, 5, lambda x: ((x[:, :2] - 0.3) ** 2).sum(1)), "optimiser", None),
}


@pytest.mark.parametrize("case", INDEPENDENT_ROWS)
@pytest.mark.filterwarnings("error")
def test_values_that_coincide_by_chance_are_not_copies(case):
    for rng in np.random.default_rng(0).spawn(5):
        x = INDEPENDENT_ROWS[case](rng).astype(float)
        found = design_result(design_of(x))
        assert (found.kind, found.draws) == ("random", len(x))


@pytest.mark.parametrize("case", PLANNED)
@pytest.mark.filterwarnings("error")
def test_a_design_is_named_and_its_draws_are_counted(case):
    make, kind, draws = PLANNED[case]
    for rng in np.random.default_rng(0).spawn(5):
        design = design_of(make(rng))
        assert design.kind == kind
        assert draws is None or group_count(design.draws(0)) == pytest.approx(draws, rel=0.1)


@pytest.mark.parametrize("chains", [1, 8])
def test_a_samplers_history_is_worth_its_effective_length(chains):
    """An autoregression with coefficient 0.9 holds one independent draw in 19."""
    x = np.random.default_rng(0).standard_normal((8000 // chains, chains, 3))
    for step in range(1, len(x)):
        x[step] = 0.9 * x[step - 1] + np.sqrt(0.19) * x[step]
    found = design_result(design_of(x.reshape(-1, 3)))
    assert (found.kind, found.draws) == ("sampler", pytest.approx(8000 / 19, rel=0.4))


def test_a_table_sorted_by_another_output_is_no_optimisers_history():
    x = np.random.default_rng(0).uniform(-1, 1, (500, 2))
    x = x[np.argsort(-(x**2).sum(1))]
    table = table_from({"a": x[:, 0], "b": x[:, 1], "y": x[:, 0] * x[:, 1], "cost": (x**2).sum(1)}, ["y", "cost"])
    assert design_of(x).kind == "optimiser"
    assert select(table, Selection())[0].design.kind == "random"


def test_a_category_that_names_the_settings_is_no_outer_draw():
    rng = np.random.default_rng(0)
    x = L.nested(rng, np.c_[np.arange(6), rng.random((6, 2))], 50, 1)
    assert set(design_of(x, categories=(0,)).shared) == {1, 2}


def test_no_run_is_predicted_from_its_own_block():
    rng = np.random.default_rng(0)
    order = rng.permutation(64 * 8)
    sample = sample_of(L.saltelli(rng, 64, 6)[order], rng.random(512))
    assert all(set(order[kept] // 8).isdisjoint(order[held] // 8) for kept, held in folds(sample, 0))


def test_an_input_is_idle_only_if_the_output_could_have_changed():
    x = L.saltelli(np.random.default_rng(0), 32, 4)
    y = x[:, 0] + 1e-9 * x[:, 1]
    assert idle_inputs(design_of(x), y) == {2: 32, 3: 32}
    assert idle_inputs(design_of(x), 1.0 * (x[:, 0] + 0.01 * x[:, 1] > 0.5)) == {}
    sweeps = L.one_at_a_time(25, 3)
    assert idle_inputs(design_of(sweeps), sweeps[:, 0]) == {}


@pytest.mark.parametrize(
    ("labels", "inputs"),
    [
        (lambda n, m: {"scenario": n + 100, "policy": m}, {"a", "b", "lever"}),
        (lambda n, m: {"future": n}, {"a", "b", "lever"}),
        (lambda n, m: {"scenario": np.random.default_rng(1).integers(0, 3, 200)}, {"a", "b", "lever", "scenario"}),
        (lambda n, m: {"storeys": m + 1}, {"a", "b", "lever", "storeys"}),
    ],
    ids=["named", "unnamed", "a real input with that name", "a count in other units"],
)
def test_a_column_that_only_numbers_the_draws_is_no_input(labels, inputs):
    rng = np.random.default_rng(0)
    n, m = np.divmod(rng.permutation(200), 5)
    (a, b), lever = rng.random((2, 40))[:, n], 0.2 * m
    table = table_from({"a": a, "b": b, "lever": lever} | labels(n, m) | {"y": a + lever + rng.random(200)}, ["y"])
    assert {column.name for column in table.with_role("input")} == inputs


@pytest.mark.parametrize("seed", range(6))
def test_copies_make_no_input_look_like_an_output_a_twin_or_a_cause_of_failure(seed):
    rng = np.random.default_rng(seed)
    x = L.crossed(rng.random((40, 4)), rng.random((16, 4)))
    y = np.where(x[:, 1] > 0.7, np.nan, x[:, 0] + x[:, 5] + rng.random(640))
    table = table_from(dict(zip("abcdefgh", x.T, strict=True)) | {"drift": y})
    assert [column.role for column in table.columns] == ["input"] * 8 + ["output"]
    assert [text.partition(",")[0] for text in select(table, Selection())[0].warnings] == ["Failure depends on b"]
