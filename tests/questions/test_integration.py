"""Each answer against its closed form, from a model that knows the simulator."""

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import ndtr, ndtri
from scipy.stats import norm

import stochsense
from stochsense.distributions import Correlation, Declared, Discrete, Normal, Uniform
from stochsense.exploring import chance_map
from tests.questions.known import STANDARD, Exponential, covers, declared, known, values


def ishigami(x1, x2, x3):
    return np.sin(x1) * (1 + 0.1 * x3**4) + 7 * np.sin(x2) ** 2


def first(analysis):
    return analysis.result.outputs[0]


@pytest.fixture(scope="module")
def lognormal():
    return known(declared("abc"), {"y": lambda a, b, c: a + 0.5 * b}, 0.5, Exponential(0.0, 1.0))


@pytest.fixture(scope="module")
def plane():
    """Without noise, y is standard normal; d does nothing."""
    return known(declared("abcd"), {"y": lambda a, b, c, d: 0.8 * a + 0.48 * b + 0.36 * c})


def test_ishigami_has_its_totals_pairs_and_shapley_effects():
    laws = declared(["x1", "x2", "x3"], Uniform(low=-np.pi, high=np.pi))
    request = {"interactions": True, "groups": {"first": ["x1", "x2"]}}
    output = first(known(laws, {"y": ishigami}, measures="shapley", request=request))
    assert values(output.inputs, "sobol_total") == pytest.approx([0.558, 0.442, 0.244], abs=0.004)
    assert values(output.inputs, "shapley") == pytest.approx([0.436, 0.442, 0.122], abs=0.005)
    assert [item.sobol.estimate for item in output.sets] == pytest.approx([0.756, 0, 0.244, 0], abs=0.005)


def test_dependent_inputs_get_shapley_effects_unasked():
    marginals = {"x1": STANDARD, "x2": STANDARD, "x3": Normal(mean=0, sd=2)}
    laws = Declared(marginals=marginals, correlations=[Correlation(first="x2", second="x3", value=0.5)])
    output = first(known(laws, {"y": lambda *x: sum(x)}))
    assert values(output.inputs, "shapley") == pytest.approx([0.125, 0.297, 0.578], abs=0.004)
    assert values(output.inputs, "sobol_total") == pytest.approx([1 / 8, 0.75 / 8, 3 / 8], abs=0.004)


def test_shapley_effects_of_many_inputs_sum_to_one_with_the_noise():
    output = first(known(declared("abcdef"), {"y": lambda a, b, c, d, e, f: a * b * c + d}, 1.0, measures="shapley"))
    shares = values(output.inputs, "shapley")
    assert shares == pytest.approx(np.array([1, 1, 1, 3, 0, 0]) / 9, abs=0.02)
    assert shares.sum() + output.noise_share.estimate == pytest.approx(1)


def test_a_lognormal_output_has_its_statistics(lognormal):
    found, scores = first(lognormal).statistics, ndtri([0.01, 0.05, 0.5, 0.95, 0.99])
    assert found.mean.estimate == pytest.approx(2.117, rel=0.01)
    assert found.sd.estimate == pytest.approx(2.117 * np.sqrt(np.expm1(1.5)), rel=0.02)
    totals = (np.exp(1.25) - np.exp([0.25, 1])) / np.expm1(1.5)
    assert values(first(lognormal).inputs, "sobol_total") == pytest.approx([*totals, 0], abs=0.01)
    quantiles = [each.estimate for each in (found.p01, found.p05, found.p50, found.p95, found.p99)]
    assert quantiles == pytest.approx(np.exp(1.5**0.5 * scores), rel=0.015)
    curve = first(lognormal).distribution.cumulative
    assert curve.median == pytest.approx(ndtr(np.log(curve.x) / 1.5**0.5), abs=0.004)
    assert first(lognormal).checks.q2 == pytest.approx(np.expm1(1.25) / np.expm1(1.5), abs=0.1)


def test_halving_a_spread_changes_the_chance_the_statistics_and_the_ranking(lognormal):
    tighter = {"tight": Declared(marginals={"a": Normal(mean=0, sd=0.5)})}
    output = first(stochsense.ask(lognormal, limits="y > 23.44", scenarios=tighter))
    (limit,), (scenario,) = output.limits, output.scenarios
    assert limit.chance.estimate == pytest.approx(0.005, rel=0.06)
    assert limit.events == np.sum(lognormal.study.table["y"].values > 23.44)
    assert scenario.limits[0].chance.estimate == pytest.approx(0.000135, rel=0.2)
    assert covers(scenario.limits[0].change, 0.000135 - 0.005) and scenario.limits[0].change.high < 0
    assert scenario.changes.mean.estimate == pytest.approx(np.exp(0.375) - 2.117, abs=0.02)
    assert values(scenario.inputs, "mi") == pytest.approx([0.5 * np.log(1.5)] * 2 + [0], abs=0.005)
    assert scenario.input_changes["a"]["mi"].estimate == pytest.approx(0.5 * np.log(0.5), abs=0.01)


@pytest.mark.parametrize(
    ("condition", "truth"),
    [
        ("y > 3", ndtr(-3)),
        ("y < 2.5", ndtr(2.5)),
        ("abs(y) >= 2.5", 2 * ndtr(-2.5)),
        ("1 < y < 1.1", ndtr(1.1) - ndtr(1)),
    ],
)
def test_conditions_of_any_shape_have_their_chances(plane, condition, truth):
    chance = first(stochsense.ask(plane, limits=condition)).limits[0].chance.estimate
    assert (chance, 1 - chance) == pytest.approx((truth, 1 - truth), rel=0.04)


def test_a_chance_far_beyond_the_runs_is_found_and_doubted(plane):
    near, far = first(stochsense.ask(plane, limits=["y > 2", "y > 5"])).limits
    assert covers(far.chance, ndtr(-5)) and 0.2 < far.chance.median / ndtr(-5) < 5
    assert far.chance.high > 20 * far.chance.low and near.chance.high < 1.2 * near.chance.low
    assert [each.code for each in far.diagnostics] == ["chance_from_tails"] and not near.diagnostics


@pytest.mark.parametrize("limit", [1.3, 2.8])
def test_the_drivers_of_a_limit_match_quadrature(plane, limit):
    found, chance = first(stochsense.ask(plane, limits=f"y > {limit}")).limits[0], ndtr(-limit)

    def mean_over(slope, function):
        return quad(lambda x: norm.pdf(x) * function(ndtr((slope * x - limit) / np.sqrt(1 - slope**2))), -8, 8)[0]

    def entropy(p):
        return -p * np.log(p + 1e-300) - (1 - p) * np.log(1 - p + 1e-300)

    slopes, variance = np.array([0.8, 0.48, 0.36]), chance * (1 - chance)
    alone = [mean_over(slope, lambda p: (p - chance) ** 2) / variance for slope in slopes]
    totals = [mean_over(slope, lambda p: p * (1 - p)) / variance for slope in np.sqrt(1 - slopes**2)]
    information = [entropy(chance) - mean_over(slope, entropy) for slope in slopes]
    assert values(found.inputs, "first_order") == pytest.approx([*alone, 0], abs=0.01)
    assert values(found.inputs, "sobol_total") == pytest.approx([*totals, 0], abs=0.03)
    assert values(found.inputs, "mi") == pytest.approx([*information, 0], abs=0.01 * entropy(chance))
    assert [each.verdict for each in found.inputs] == ["influential"] * 3 + ["negligible"]
    along = found.profiles["a"]
    assert along.median[2:-1] == pytest.approx(ndtr((0.8 * np.array(along.x[2:-1]) - limit) / 0.6), abs=0.03)


def test_the_map_has_the_chance_over_two_inputs(plane):
    found = stochsense.finish(chance_map(plane, "y > 1", "a", "b"))
    a, b = found.values
    assert found.chances == pytest.approx(ndtr((0.8 * a + 0.48 * b[:, None] - 1) / 0.36), abs=0.03)


def test_safe_ranges_are_safe_and_nearly_the_widest():
    """The limit is met where a + b > 1.5. Each may stay under c, where (2c − 1.5)²/2 = 0.001·c²."""
    analysis = known(declared("abc", Uniform(low=0, high=1)), {"y": lambda a, b, c: a + b})
    safe = first(stochsense.ask(analysis, limits="y > 1.5", safe=0.001)).limits[0].safe
    (a, b), (lows, highs) = zip(*safe.ranges.items(), strict=True)
    assert (a, b, lows[0], highs[0]) == ("a", "b", None, None)
    assert safe.mass == pytest.approx(lows[1] * highs[1], abs=0.005) and 0.55 < safe.mass < 0.59
    assert max(lows[1] + highs[1] - 1.5, 0) ** 2 / 2 / safe.mass <= 0.001


def test_safe_ranges_see_past_a_safe_rim_and_admit_when_there_are_none():
    analysis = known(declared("ab", Uniform(low=0, high=1)), {"y": lambda a, b: -10 * abs(a - 0.75)}, 0.1)
    found = first(stochsense.ask(analysis, limits=["y > -0.5", "y < 0.1", "y > 2"], safe=0.001)).limits
    assert found[0].safe.ranges == {"a": (None, pytest.approx(0.68, abs=0.02))}
    assert [each.safe.mass for each in found[1:]] == [0, 1]


def test_safe_ranges_drop_a_bad_level_before_trimming_the_rest():
    """At level 1 the limit is met where a > 0.1, and at level 0 where a > 0.9."""
    laws = Declared(marginals={"a": Uniform(low=0, high=1), "k": Discrete(values=[0, 1])})
    analysis = known(laws, {"y": lambda a, k: a + 0.8 * k})
    safe = first(stochsense.ask(analysis, limits="y > 0.9", safe=0.01)).limits[0].safe
    assert safe.ranges == {"a": (None, pytest.approx(0.9, abs=0.02)), "k": (None, 0)}


def test_only_as_many_small_inputs_are_fixed_as_stay_negligible_together():
    def mean(big, *small):
        return big + 0.022 * sum(small)

    output = first(known(declared(["big", *"abcdef"]), {"y": mean}, 0.1))
    assert [each.verdict for each in output.inputs[1:]] == ["negligible"] * 6
    count = len(output.fixable.inputs)
    assert 2 <= count < 6 and output.fixable.values == dict.fromkeys(output.fixable.inputs, 0)
    assert output.fixable.error.estimate == pytest.approx(count * 0.022**2 / 1.013, rel=0.05)


def test_a_small_input_that_drives_a_limit_is_not_fixed():
    analysis = known(declared("ab"), {"y": lambda a, b: a + 0.025 * b})
    assert first(analysis).fixable.inputs == ("b",)
    assert first(stochsense.ask(analysis, limits="y > 2")).fixable.inputs == ()


def test_the_value_of_information_among_three_options():
    questions = {"options": ["A", "B", "0.2"], "costs": {"a": 0.1}}
    means = {"A": lambda a, b, c: a, "B": lambda a, b, c: b}
    found = known(
        declared("abc"), means, 1.0, questions=questions, request={"groups": {"ab": ["a", "b"]}}
    ).result.decision
    everything = quad(lambda t: 1 - ndtr(t) ** 2, 0.2, 9)[0]
    assert (found.best, found.sure) == ("0.2", 1) and found.chance.estimate == pytest.approx(ndtr(0.2) ** 2, abs=0.005)
    assert [each.evppi.estimate for each in found.inputs] == pytest.approx([0.307, 0.307, 0], abs=0.005)
    assert [found.evpi.estimate, found.sets[0].evppi.estimate] == pytest.approx([everything] * 2, abs=0.01)
    assert found.inputs[0].net.estimate == pytest.approx(0.207, abs=0.005)


def test_predictions_have_the_law_at_each_point(lognormal):
    found = stochsense.predict(lognormal, {"c": [0, 0, 0], "b": [0, 2, 0], "a": [0, -2, 9]}, limits="y > 2")
    centres = np.array([0, -1])
    assert found["y_mean"].values[:2] == pytest.approx(np.exp(centres + 0.125), rel=0.002)
    assert found["y_sd"].values[:2] == pytest.approx(np.exp(centres + 0.125) * np.sqrt(np.expm1(0.25)), rel=0.002)
    assert found["y_p95"].values[:2] == pytest.approx(np.exp(centres + 0.5 * ndtri(0.95)), rel=0.003)
    assert found["chance(y > 2)"].values[0] == pytest.approx(ndtr(-2 * np.log(2)), rel=0.05)
    assert found["outside"].values.tolist() == [0, 0, 1]
    assert found["y_mean_high"].values[2] > 2 * found["y_mean_low"].values[2]


def test_failed_runs_are_counted_each_way():
    def failing(table):
        return table | {"y": np.where(table["b"] > 1.2816, np.nan, table["y"])}

    analysis = known(declared("ab"), {"y": lambda a, b: b}, change=failing, questions={"limits": ["y > 1"]})
    failed = first(analysis).limits[0].failed
    assert failed.runs == analysis.study.table.failed_runs
    assert covers(failed.as_safe, ndtr(1.2816) - ndtr(1)) and covers(failed.as_events, ndtr(-1))


def test_a_scenario_can_fix_an_input_or_correlate_two(plane):
    fixed = Declared(marginals={"a": Discrete(values=[1])})
    tied = Declared(correlations=[Correlation(first="a", second="b", value=-0.5)])
    found = first(stochsense.ask(plane, scenarios={"fixed": fixed, "tied": tied})).scenarios
    assert [(each.statistics.mean.estimate, each.statistics.sd.estimate) for each in found] == [
        pytest.approx((0.8, 0.6), abs=0.005),
        pytest.approx((0, np.sqrt(1 - 0.384)), abs=0.005),
    ]


def test_a_scenario_beyond_the_runs_says_so_and_widens(plane):
    laws = {name: Declared(marginals={"a": Normal(mean=mean, sd=0.2)}) for name, mean in (("near", 1), ("far", 8))}
    near, far = first(stochsense.ask(plane, scenarios=laws)).scenarios
    assert [each.code for each in far.diagnostics] == ["beyond_runs"] and not near.diagnostics
    assert covers(far.statistics.mean, 6.4) and far.statistics.mean.high - far.statistics.mean.low > 2
    assert near.statistics.mean.high - near.statistics.mean.low < 0.02
