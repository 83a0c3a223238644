"""Inputs that other tools are reported to get wrong, through the default model."""

import numpy as np
import pytest

from engine import InputError
from tests.analysis.conftest import analysed, base_runs, values, verdicts

RUNS = base_runs()
RANDOM = np.random.default_rng(1).random(500)


def test_the_base_case(base):
    assert verdicts(base) == ["influential", "influential", "negligible"]
    assert values(base, "first_order") == pytest.approx(np.array([4, 1, 0]) / (5 + 12 * 0.09), abs=0.04)
    assert base.warnings == ()


@pytest.mark.parametrize("offset", [0, 5], ids=["zero among the values", "zero apart"])
def test_a_switch_that_forces_zero(offset):
    switch = RANDOM < 0.5
    found = analysed({"switch": switch} | RUNS | {"y": (RUNS["y"] + offset) * switch}).inputs[0].measures
    assert found["mi"].estimate == pytest.approx(np.log(2), abs=0.015)
    assert found["delta"].estimate == pytest.approx(0.5, abs=0.01)


def test_one_wild_output(base):
    found = analysed(RUNS | {"y": np.where(np.arange(500) == 7, 1e10, RUNS["y"])})
    assert any("8" in warning and "1e+10" in warning for warning in found.warnings)
    for key in "mi", "delta":
        assert values(found, key) == pytest.approx(values(base, key), abs=0.012)


@pytest.mark.parametrize(
    "change",
    [{"y": RUNS["y"] + 1e10}, {"y": RUNS["y"] * 1e-20}, {"y": np.exp(4 * RUNS["y"])}, {"x1": 1000 * RUNS["x1"] - 40}],
    ids=["shifted", "scaled", "exponentiated", "input in other units"],
)
def test_units_and_monotone_maps_change_nothing(base, change):
    found = analysed(RUNS | change)
    for key in "mi", "delta":
        errors = [
            np.hypot(a.measures[key].mcse, b.measures[key].mcse) for a, b in zip(found.inputs, base.inputs, strict=True)
        ]
        assert (abs(values(found, key) - values(base, key)) < 3 * np.array(errors) + 0.001).all()


def test_one_missing_output():
    found = analysed(RUNS | {"y": np.where(np.arange(500) == 3, np.nan, RUNS["y"])})
    assert (found.runs_used, found.runs_excluded, found.exclusions[0].runs) == (499, 1, (4,))


def test_replicates():
    runs = {name: np.repeat(column[:50], 10) for name, column in RUNS.items()}
    found = analysed(runs | {"y": 2 * runs["x1"] + runs["x2"] + 0.3 * np.random.default_rng(2).standard_normal(500)})
    assert verdicts(found)[:2] == ["influential"] * 2
    assert verdicts(found)[2] != "influential"
    assert values(found)[2] < 0.01


def test_a_pure_interaction():
    a, b, c, noise = np.random.default_rng(3).standard_normal((4, 500))
    found = analysed({"a": a, "b": b, "c": c, "y": np.sign(a) * np.sign(b) + 0.3 * noise})
    assert verdicts(found)[:2] == ["influential"] * 2
    assert values(found) == pytest.approx([0, 0, 0], abs=0.015)
    assert "interactions" in found.inputs[0].note


def test_a_constant_output_and_too_few_runs():
    with pytest.raises(InputError, match=r"same|constant"):
        analysed(RUNS | {"y": np.ones(500)})
    with pytest.raises(InputError, match="20"):
        analysed(base_runs(8))


def test_two_level_and_text_inputs_with_no_effect():
    found = analysed({"flag": RANDOM < 0.5, "kind": np.array(["a", "b", "c"])[np.arange(500) % 3]} | RUNS)
    assert "influential" not in verdicts(found)[:2]


def test_an_unused_input_correlated_with_a_used_one():
    first, other, noise = np.random.default_rng(4).standard_normal((3, 500))
    found = analysed({"x1": first, "x3": 0.8 * first + 0.6 * other, "y": first + noise}, measures="total_mi").inputs[1]
    assert found.measures["mi"].estimate == pytest.approx(-0.5 * np.log(1 - 0.32), abs=0.05)
    assert found.measures["total_mi"].estimate < 0.003
    assert "depends on other inputs" in found.note


def test_an_output_equal_to_an_input():
    first, *others = analysed(RUNS | {"y": RUNS["x1"]}, measures="total_mi").inputs
    for key in "mi", "total_mi":
        assert (first.measures[key].estimate, first.measures[key].unbounded) == (None, True)
    assert [each.verdict for each in (first, *others)] == ["influential", "negligible", "negligible"]


def test_a_trace_of_an_effect_without_noise_is_negligible():
    found = analysed(RUNS | {"y": RUNS["x1"] + RUNS["x2"] + 0.01 * RUNS["x3"]})
    assert verdicts(found) == ["influential", "influential", "negligible"]


def test_the_same_seed_gives_the_same_numbers_on_any_number_of_cores(base, monkeypatch):
    for threads in "1", "3":
        monkeypatch.setenv("STOCHSENSE_THREADS", threads)
        assert analysed(RUNS) == base
    assert analysed(RUNS, seed=1) != base
