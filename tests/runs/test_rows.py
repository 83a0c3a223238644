"""What rows and columns mean, in tables that are not one plain row per run."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import engine
from engine.errors import InputError
from engine.inputs.declared import Declared
from engine.inputs.distribution import input_distribution
from engine.inputs.families import Uniform
from engine.runs.reading import table_from
from engine.runs.selection import Selection, select
from engine.settling import settled
from engine.study import Settings, Study
from tests.analysis.conftest import BRIEF
from tests.runs.conftest import codes, having


def only(table, **selection):
    (sample,) = select(table, Selection(**selection))
    return sample


@pytest.mark.parametrize("names", [("variable", "value"), ("Metric", "Value"), ("species", "value")])
@pytest.mark.parametrize("shuffled", [False, True])
def test_long_format(read, runs, names, shuffled):
    wide = pd.DataFrame({"run": range(300)} | runs | {"mass": 5 * runs["c"]})
    long = wide.melt(["run", "a", "b", "c"], var_name=names[0], value_name=names[1])
    long["unit"] = np.where(long[names[0]] == "mass", "kg", "MPa")
    table = read(long.sample(frac=1, random_state=0) if shuffled else long)
    assert (having(table, "input"), sorted(having(table, "output"))) == (["a", "b", "c"], ["mass", "stress"])
    assert_allclose(table["stress"].values, runs["stress"][table["run"].values.astype(int)])
    assert (table["mass"].unit, read(long, as_is=True).runs) == ("kg", 600)


def test_long_format_that_holds_the_inputs_or_time_steps_too(read, runs):
    table = read(pd.DataFrame({"run": range(300)} | runs).melt("run"))
    assert (having(table, "input"), having(table, "output")) == (["a", "b", "c"], ["stress"])
    steps = {"run": np.arange(300) // 10, "time": np.arange(300) % 10, "a": runs["a"][np.arange(300) // 10]}
    table = read(pd.DataFrame(steps | {"p": runs["b"], "q": runs["c"]}).melt(list(steps)))
    assert_allclose(table["q"].values, runs["c"][9::10])


def test_a_category_beside_a_value_is_no_long_format(read, runs):
    table = read({"a": runs["a"], "metric": np.where(runs["b"] < 0.5, "l1", "l2"), "value": runs["stress"]})
    assert (table.runs, having(table, "input")) == (300, ["a", "metric"])


@pytest.mark.parametrize("steps", [1, 3])
def test_a_row_per_agent(read, runs, steps):
    run, step, agent = np.indices((60, steps, 5)).reshape(3, -1)
    wealth = np.random.default_rng(0).poisson(3, len(run))
    model = {name: values[run] + step * (name == "stress") for name, values in runs.items()}
    ids = {"": range(len(run)), "RunId": run, "iteration": run % 2, "Step": step}
    table = read(ids | model | {"AgentID": agent, "Wealth": wealth})
    assert (having(table, "input"), having(table, "output")) == (["a", "b", "c"], ["stress", "Wealth"])
    assert_allclose(table["Wealth"].values, wealth.reshape(60, steps, 5)[:, -1].mean(axis=1))


def test_individuals_with_inputs_of_their_own_are_runs(read, runs):
    assert read({"rep": np.arange(300) // 100, "patient_id": np.arange(300) % 100} | runs).runs == 300


@pytest.mark.parametrize("name", ["iteration", "repeat", "sample"])
def test_a_counter_of_repeats_is_an_id_unless_it_acts(read, runs, name):
    a, counter = np.repeat(runs["a"][:60], 5), np.arange(300) % 5
    assert having(read({name: counter, "a": a, "y": a + runs["b"]}), "input") == ["a"]
    assert having(read({name: counter, "a": a, "y": a + counter}), "input") == [name, "a"]


@pytest.mark.parametrize("name", ["", "n", "Unnamed: 0"])
def test_the_number_of_a_row_is_no_input_when_the_rows_are_sorted(read, runs, name):
    by_output = {key: values[runs["stress"].argsort()] for key, values in runs.items()}
    assert having(read({name: range(300)} | by_output), "input") == ["a", "b", "c"]
    grid = {"p": np.arange(300) // 60, "b": runs["b"], "y": np.arange(300) // 60 + runs["b"]}
    assert having(read({name: range(300)} | grid), "input") == ["p", "b"]


@pytest.mark.parametrize("acts", [lambda n, a, e: 12 * a * (n - 0.5) + 0.1 * e, lambda n, a, e: a + 9 * n * e])
def test_a_sweep_that_leaves_the_mean_alone_is_an_input(read, runs, acts):
    n, noise = np.arange(1, 301), np.random.default_rng(3).normal(size=300)
    assert having(read({"n": n, "a": runs["a"], "y": acts(n / 300, runs["a"] - 0.5, noise)}), "input") == ["n", "a"]


@pytest.mark.parametrize("absent", ["", "NA"])
def test_an_input_of_one_solver_only(read, runs, absent):
    implicit = runs["c"] < 0.5
    y = implicit * (3 + runs["b"]) + runs["a"]
    data = {"solver": np.where(implicit, "implicit", "explicit"), "load": runs["a"]}
    table = read(data | {"damping": np.where(implicit, runs["b"].astype(str), absent), "y": y})
    sample = only(table)
    assert (len(sample.y), codes(table), codes(sample)) == (300, [], ["conditional_input"])
    assert_allclose(sample.x[implicit, 2], runs["b"][implicit])
    assert input_distribution(sample, Declared()).blocks == ()
    found = engine.analyze(table, model="adaptive", sampling=BRIEF).result.outputs[0]
    variance = 3.5**2 / 4 + 1 / 24 + 1 / 12
    assert found.inputs[2].measures["first_order"].estimate == pytest.approx(1 / 48 / variance, abs=0.003)


def test_a_category_under_two_switches_and_gaps_at_random(read, runs):
    p, q = runs["a"] < 0.6, runs["b"] < 0.6
    kernel = np.where(p & q, np.where(runs["c"] < 0.5, "rbf", "poly"), "")
    assert len((sample := only(read({"p": p, "q": q, "kernel": kernel, "y": runs["stress"]}))).y) == 300
    assert sample.names == ("p", "q", "kernel")
    lost = np.where(runs["b"] < 0.1, np.nan, runs["c"])
    assert len(only(read({"p": p, "c": lost, "y": runs["stress"]})).y) == np.isfinite(lost).sum()


@pytest.mark.parametrize(("name", "model"), [("ProbabilityWeight", "adaptive"), ("weight", "direct")])
def test_weighted_runs_stand_for_the_weighted_inputs(name, model):
    x1, x2, noise = np.random.default_rng(0).normal(size=(3, 3000)) * [[1], [3], [0.3]]
    weights = np.exp(-4 * x2**2 / 9)
    table = table_from({"x1": x1, "x2": x2, "y": 2 * x1 + x2 + noise, name: weights / weights.sum()})
    found = engine.analyze(table, model=model, sampling=BRIEF).result.outputs[0]
    assert [each.measures["first_order"].estimate for each in found.inputs] == pytest.approx([0.786, 0.196], abs=0.04)
    assert found.statistics.sd.low < 5.09**0.5 < found.statistics.sd.high and found.diagnosed("weighted_runs")


def test_the_chances_of_scenarios_on_a_grid_are_exact():
    levels = np.indices((3, 3, 4)).reshape(3, -1)
    chances = np.array([0.7, 0.2, 0.1])[levels[0]] / 12
    sample = only(table_from(dict(zip("abc", levels, strict=True)) | {"probability": chances, "y": levels.sum(0)}))
    assert_allclose(input_distribution(sample, Declared()).marginals[0].masses, [0.7, 0.2, 0.1])


def test_a_mass_is_no_weight_and_a_negative_weight_is_refused(runs):
    assert having(table_from(runs | {"weight": runs["a"] + runs["c"]}), "output") == ["stress", "weight"]
    with pytest.raises(InputError, match="at least 0"):
        only(table_from(runs | {"sample_weight": runs["c"] - 0.5}))


def test_an_output_that_differs_only_by_rounding_is_constant(runs):
    large, stress = 10 ** (3 * runs["a"]), runs.pop("stress")
    for y in (192.53 + large) - large, (np.float32(192.53) + np.float32(60 * runs["a"])) - np.float32(60 * runs["a"]):
        with pytest.raises(InputError, match=r"constant: it is 192\.5"):
            only(table_from(runs | {"y": y}), outputs=["y"])
    for y in stress + 1e10, stress * 1e-20, 1e7 + (stress > 1):
        assert_array_equal(only(table_from(runs | {"y": y})).y, y)


def test_a_declared_column_is_an_input(runs):
    table = table_from({"Y": runs["a"], "b": runs["b"], "stress": runs["stress"]})
    for outputs in ["stress"], []:
        laws = Declared(marginals={"Y": Uniform(low=0, high=1)})
        study = settled(Study(table, Settings(distributions=laws, selection={"outputs": outputs})))
        assert only(study.table, outputs=outputs).names == ("Y", "b")


def test_a_guessed_output_is_told(runs):
    assert [(each.code, each.level) for each in only(table_from(runs)).diagnostics] == [("output_guessed", "note")]
    assert only(table_from(runs), outputs=["stress"]).diagnostics == ()
    assert "is a guess" in only(table_from(runs | {"stress": runs["a"] ** 2})).warnings[0]


@pytest.mark.parametrize("law", ["random", "standard_normal"])
def test_a_table_in_reverse_is_never_taken_forwards_in_silence(law):
    asked = {"forwards": 0, "reversed": 0}
    for seed in range(20):
        a, b, c = getattr(np.random.default_rng(seed), law)((3, 300))
        data = {"a": a, "b": b, "c": c, "stress": np.exp(a) + 0.2 * b}
        for order, names in ("forwards", list(data)), ("reversed", list(data)[::-1]):
            try:
                sample = only(table_from({name: data[name] for name in names}))
                assert sample.output.name == "stress" or "is a guess" in sample.warnings[0]
                asked[order] += order == "reversed" and sample.output.name == "stress"
            except InputError as error:
                assert "Name the output" in str(error)
                asked[order] += 1
    assert asked["forwards"] <= 1 and asked["reversed"] >= (18 if law == "random" else 8)


@pytest.mark.filterwarnings("error")
def test_an_infinite_input_is_left_out_quietly(read, runs):
    runs["a"][3], runs["c"][5] = np.inf, -np.inf
    table = read({"n": range(300)} | runs)
    assert engine.analyze(table, model="direct").result.outputs[0].runs_used == 298
