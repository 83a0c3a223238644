from dataclasses import replace

import numpy as np
import pytest

import engine
from engine.errors import InputError
from engine.inputs.declared import Declared
from engine.jobs import finish
from engine.planning.batch import proposing
from engine.planning.forecast import forecasting
from engine.runs.proposed import MARK
from engine.runs.reading import appending_table
from tests.planning.studies import QUICK, analysed, respond, with_outputs

UNIT = {"family": "uniform", "low": 0, "high": 1}


def test_a_batch_is_a_design_for_the_whole_simulator(analysis):
    batch = finish(proposing(analysis, 50))
    assert batch.names == ("run", "seed", "gravity", "a", "b", "c", "d", "steel", MARK)
    assert batch["run"].values.tolist() == list(range(201, 251))
    assert len(set(batch["seed"].values)) == 50
    assert set(batch["gravity"].values) == {9.81}
    table = analysis.study.table
    assert {*zip(batch["c"].values, batch["d"].values, strict=True)} <= {
        *zip(table["c"].values, table["d"].values, strict=True)
    }


def test_the_seed_alone_decides_the_batch(analysis, monkeypatch):
    first = finish(proposing(analysis, 20))["a"].values
    monkeypatch.setenv("STOCHSENSE_THREADS", "1")
    assert np.array_equal(first, finish(proposing(analysis, 20))["a"].values)
    assert not np.isin(first, finish(proposing(analysis, 20, seed=1))["a"].values).any()


@pytest.mark.parametrize("model", ["adaptive", "thesis"])
def test_the_batch_leans_to_where_there_are_no_runs(model):
    rng = np.random.default_rng(1)
    columns = {"a": rng.random(200), "b": 0.6 * rng.random(200)}
    found = analysed(columns, rng, model=model, distributions=Declared(marginals={"a": UNIT, "b": UNIT}))
    share = np.mean(finish(proposing(found, 300))["b"].values > 0.6)
    assert 0.55 < share < 0.97  # an even batch has 0.4 ± 0.03 there; some runs always go elsewhere


def test_inputs_that_were_not_analysed_keep_their_dependence_and_their_filter():
    rng = np.random.default_rng(2)
    a, b = rng.normal(size=(2, 400))
    columns = {"a": a, "b": b, "c": 0.8 * a + 0.6 * rng.normal(size=400), "mode": rng.integers(1, 3, 400)}
    found = analysed(columns, rng, inputs=["a", "b"], selection={"filters": ["mode == 2"]})
    batch = finish(proposing(found, 300))
    assert np.polyfit(batch["a"].values, batch["c"].values, 1)[0] == pytest.approx(0.8, abs=0.15)
    assert set(batch["mode"].values) == {2}


def test_the_forecast_agrees_with_a_refit():
    rng = np.random.default_rng(3)
    sampling = QUICK | {"effort": 0.6}
    before = analysed(dict(zip("abc", rng.random((3, 150)), strict=True)), rng, sampling=sampling)
    forecast = finish(forecasting(before))
    longer = finish(appending_table(before.study.table, with_outputs(finish(proposing(before, 600)), rng)))
    after = engine.analyze(longer, "y", sampling=sampling).result.outputs[0]
    widths = np.array([each.measures["mi"].high - each.measures["mi"].low for each in after.inputs])
    assert forecast.widths_after(0) == pytest.approx(forecast.widths)
    assert forecast.widths_after(600)[:2] == pytest.approx(widths[:2], rel=0.45)
    assert (forecast.widths[:2] > 1.45 * widths[:2]).any()  # so a forecast of no change would fail


def test_only_a_recognised_distribution_leaves_a_lasting_width():
    forecasts = []
    for declared in Declared(), Declared(marginals={"a": {"family": "normal", "mean": 0, "sd": 1}, "b": UNIT}):
        rng = np.random.default_rng(4)
        found = analysed({"a": rng.normal(size=150), "b": rng.random(150)}, rng, distributions=declared)
        forecasts.append(finish(forecasting(found)))
    recognised, known = forecasts
    assert recognised.lasting[0] > 0.2 > 0.05 > known.lasting[0]
    mostly_lasting = replace(recognised, lasting=np.array([0.6, 0.0]))
    assert "Declare the distribution" in mostly_lasting.advice and not known.advice


def test_what_cannot_be_planned_is_refused(analysis):
    columns = dict(zip("ab", np.random.default_rng(0).random((2, 60)), strict=True))
    direct = engine.analyze(columns | {"y": respond(columns, np.random.default_rng(1))}, "y", model="direct")
    for job, message in (
        (proposing(direct, 10), "needs a fitted model"),
        (forecasting(analysis, "z"), "Choose among y"),
        (proposing(analysis, 0), "1 to 10,000"),
        (proposing(analysis, 10, seed=-1), "negative"),
    ):
        with pytest.raises(InputError, match=message):
            finish(job)
