"""Verdicts that are earned, and adjustments that show."""

import numpy as np
import pytest

import engine
from engine.estimates import Checks, Estimate
from engine.fitting.checks import disputed
from engine.fitting.convergence import Convergence
from engine.inputs.families import Normal, Uniform
from engine.simulators.textbook import normal_inverse_gamma
from tests.analysis.conftest import analysed, base_runs, values, verdicts
from tests.designs import layouts

MODELS = pytest.mark.parametrize("model", ["adaptive", "direct"])


def named(x, y):
    return {f"x{j + 1}": column for j, column in enumerate(x.T)} | {"y": y}


@MODELS
def test_inputs_behind_unexplained_structure_are_not_fixed(model):
    rng = np.random.default_rng(0)
    x = np.c_[rng.random(3000), rng.choice([-1, 1], (3000, 4)), rng.random(3000)]
    found = analysed(
        named(x, x[:, 0] + x[:, 1:5].prod(1) + 0.1 * rng.standard_normal(3000)),
        model=model,
        request={"threshold": 0.03},
    )
    assert verdicts(found) == ["influential", *["unresolved"] * 4, "negligible"]
    assert set(found.unexplained) - {"x1"} == {"x2", "x3", "x4", "x5"}
    assert any("unexplained, and is not noise" in warning for warning in found.warnings)


def test_replicates_show_that_a_remainder_is_not_noise():
    """No small set of the twelve inputs shows the wave."""
    rng = np.random.default_rng(0)
    x = np.repeat(rng.random((200, 12)), 3, axis=0)
    found = analysed(named(x, x[:, 0] + 0.3 * np.sin(9 * x[:, 1:].sum(1)) + 0.02 * rng.standard_normal(600)))
    assert "negligible" not in verdicts(found) and len(found.unexplained) == 12


def test_plain_noise_has_no_structure(base):
    assert base.unexplained == ()


def test_structure_in_the_residuals_sends_the_fit_looking():
    rng = np.random.default_rng(0)
    x = rng.random((1000, 3))
    y = x[:, 0] + np.sin(7 * np.pi * x[:, 1]) * np.sin(6 * np.pi * x[:, 2]) + 0.2 * rng.standard_normal(1000)
    assert verdicts(analysed(named(x, y))) == ["influential"] * 3


@pytest.mark.parametrize("seed", range(3))
def test_a_verdict_follows_from_the_figures_shown_whatever_the_seed(seed):
    a, b, c, noise = np.random.default_rng(0).standard_normal((4, 500))
    found = analysed({"a": a, "b": b, "c": c, "y": a + b + 0.04 * c + 0.04 * noise}, seed=seed).inputs[2]
    overall = found.measures["overall_mi"]
    assert overall.estimate == pytest.approx(0.5 * np.log1p(0.0016 / 0.1268), rel=0.2)
    assert found.verdict == "negligible" and overall.high < 0.01


@MODELS
def test_a_rare_event_lowers_the_threshold_and_is_counted(model):
    x = np.random.default_rng(0).random((3000, 2))
    found = analysed(named(x, 1.0 * (x[:, 0] > np.sort(x[:, 0])[-13])), model=model)
    assert found.threshold_scale == pytest.approx(-(0.004 * np.log2(0.004) + 0.996 * np.log2(0.996)))
    assert verdicts(found) == ["influential", "unresolved"]
    assert any("only 12 events" in warning for warning in found.warnings)


def log_normal_runs():
    a, b, noise = np.random.default_rng(1).standard_normal((3, 600))
    return {"a": a, "b": b, "y": np.exp(a + b + 0.01 * noise)}


@pytest.mark.parametrize("declared", ["", "a", "ab"])
def test_a_long_tail_is_not_clipped_and_a_true_declaration_keeps_the_checks(declared):
    laws = engine.Declared(marginals=dict.fromkeys(declared, Normal(mean=0, sd=1)))
    found = analysed(runs := log_normal_runs(), distributions=laws)
    variances = np.array([1 if name in declared else runs[name].var() for name in "ab"])  # these runs' are 0.9 and 1.1
    for each, true in zip(found.inputs, np.expm1(variances) / np.expm1(variances.sum()), strict=True):
        effect = each.measures["first_order"]
        assert effect.low < true < effect.high and effect.estimate == pytest.approx(true, abs=0.02)
    assert found.checks.disputed == ()


def test_clipping_that_moves_a_figure_is_told(monkeypatch):
    monkeypatch.setattr("engine.measures.posterior.grid._REACH", 0)
    assert any("moved first-order effects by up to +0.0" in note for note in analysed(log_normal_runs()).notes)


def test_other_inputs_than_were_run_are_not_compared_with_the_runs():
    narrow = engine.Declared(marginals={"x1": Uniform(low=0.4, high=0.6)})
    assert analysed(base_runs(), distributions=narrow).checks.disputed is None


def test_good_predictions_do_not_excuse_a_dependent_inputs_inflated_information():
    direct = (Estimate(estimate=0.1, low=0.04, high=0.16),) * 2
    checks = Checks(held_out=400, calibration=[0.1] * 10, coverage=0.9, log_score_gain=4, direct_mi=direct)
    assert disputed(checks, ["free", "share"], [Estimate(estimate=1, low=0.8, high=1.2)] * 2, dependent={1}) == (
        "share",
    )


def test_an_optimisers_history_is_measured_over_its_ranges():
    rng = np.random.default_rng(0)
    x = 0.5 + 0.5 * np.exp(-np.arange(600) / 150)[:, None] * rng.uniform(-1, 1, (600, 3))
    runs = named(x, x[:, 0] + x[:, 1] + 0.01 * rng.standard_normal(600))
    found, spreads = analysed(runs), np.ptp(x, axis=0)[:2] ** 2
    assert values(found, "first_order") == pytest.approx([*spreads / spreads.sum(), 0], abs=0.01)
    assert "optimiser's history" in found.diagnosed("design")[0].text
    direct = analysed(runs, model="direct")
    assert direct.runs_used < 150 and "narrowed in" in direct.exclusions[0].reason


def test_a_few_outer_draws_are_too_few_for_the_direct_route():
    rng = np.random.default_rng(0)
    x = layouts.nested(rng, rng.random((8, 2)), 50, 1)
    found = analysed(
        named(x, x[:, 0] + x[:, 2] + 0.1 * rng.standard_normal(400)), model="direct", request={"interactions": True}
    )
    assert verdicts(found) == ["unresolved", "unresolved", "influential"]
    assert found.inputs[1].measures["mi"].estimate is None and "independent values" in found.inputs[1].note


def test_the_cantilever_needs_nothing_declared(shared):
    found = engine.analyze(shared / "data/field/cantilever_saltelli.csv", "deflection", sampling={"most_rounds": 1})
    output = found.result.outputs[0]
    support = next(each for each in output.inputs if each.name == "bc_X_position")
    assert output.design.kind == "saltelli" and support.measures["first_order"].estimate < 0.05


@pytest.mark.parametrize(("noise", "verdict"), [(0.3, "unresolved"), (0.02, "negligible")])
def test_chains_that_disagree_fix_no_input_unless_too_little_is_left_to_hide_one(monkeypatch, noise, verdict):
    monkeypatch.setattr("engine.fitting.rounds.unsettled", lambda *_: np.ones(3, bool))
    monkeypatch.setattr("engine.fitting.rounds.diagnose", lambda _: Convergence(*np.full((3, 3), 1.5)))
    runs = base_runs()
    exact = 2 * runs["x1"] + runs["x2"]
    assert verdicts(analysed(runs | {"y": exact + noise / 0.3 * (runs["y"] - exact)}))[2] == verdict


def test_an_input_that_the_direct_estimate_sees_is_not_fixed(monkeypatch):
    monkeypatch.setattr(
        "engine.measures.direct.first_order.quick_mi", lambda *_: (Estimate(estimate=0.3, low=0.25, high=0.35),) * 3
    )
    found = analysed(base_runs())
    assert verdicts(found) == ["influential", "influential", "unresolved"] and "x3" in found.checks.disputed


@pytest.mark.parametrize("model", ["adaptive", "direct"])
def test_an_input_that_sets_the_count_beneath_a_share_is_not_fixed(model):
    rng = np.random.default_rng(0)
    x = rng.random((600, 3))
    agents = (80 + 20 * x[:, 1]).astype(int)
    shares = rng.binomial(agents, 0.1 + 0.8 * x[:, 0]) / agents
    found, rounded = (analysed(named(x, shares.round(digits)), model=model) for digits in (7, 2))
    assert [each.reason for each in found.inputs] == ["", "sets_count", ""]
    assert found.inputs[1].measures["mi"].high > 0.3 > 3 * rounded.inputs[1].measures["mi"].high
    assert "sets_count" not in [each.reason for each in rounded.inputs]


@pytest.mark.parametrize("model", ["stacked", "direct"])
def test_far_tails_do_not_make_dependent_inputs_redundant(model):
    """Given sigma2, mu holds ½ log 2 nats."""
    found = analysed(normal_inverse_gamma(1000, np.random.default_rng(0)), model=model)
    assert values(found) == pytest.approx([1.413, 1.472], abs=0.15)
    assert found.inputs[0].measures["overall_mi"].estimate > 0.1
