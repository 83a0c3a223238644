"""The kernels against NumPy, the reading of conditions, and the laws of scenarios."""

import numpy as np
import pytest
from scipy.special import ndtr

from engine.errors import InputError
from engine.inputs.distribution import input_distribution
from engine.inputs.replacing import replaced
from engine.measures.posterior.moments import Scale, moments
from engine.models.expansion.tabulated import LevelWarp
from engine.questions.beyond import End, Tails
from engine.questions.events import event_of
from engine.questions.kernels.events import class_sums, event_chances
from stochsense import Selection, select, table_from
from stochsense.distributions import Categorical, Correlation, Declared, Discrete, Normal, Uniform
from stochsense.models import LinearWarp, Mixture
from tests.questions.known import Exponential, Known

RNG = np.random.default_rng(0)
MIXTURE = Mixture(RNG.dirichlet([1, 1], 50).T.copy(), RNG.standard_normal((2, 50)), RNG.uniform(0.1, 0.6, (2, 50)))
A, B, SWITCH = RNG.random(400), RNG.random(400), RNG.integers(2, size=400)
RUNS = {
    "a": A,
    "rate": 10 ** (-4 * B),
    "on": SWITCH,
    "steel": RNG.choice(["x", "z"], 400),
    "y": A + B,
    "n": SWITCH + (A > 0.5),
}
TABLE = table_from(RUNS, ["y", "n"])
SAMPLES = select(TABLE, Selection(outputs=["y", "n"], inputs=["a", "rate", "on", "steel"]))


@pytest.mark.parametrize("first", [False, True])
def test_chances_match_their_numpy_twin(first):
    cuts, shapes, (weights, means, scales) = np.array([-1, 0.2, 1.5]), np.array([-0.3, 0.4]), MIXTURE
    scores = (cuts[:, None, None] - means) / scales
    excess = np.maximum(abs(scores) - 1, 0)
    scores += np.where(scores > 0, np.log1p(0.4 * excess) / 0.4 - excess, excess - np.expm1(0.3 * excess) / 0.3)
    below = (weights * ndtr(scores)).sum(axis=1)
    truth = below[0] + below[2] - below[1]
    assert event_chances(*MIXTURE, cuts, first, shapes) == pytest.approx(truth if first else 1 - truth, abs=1e-12)


def test_class_sums_match_their_numpy_twin():
    x, (weights, chances), edges = RNG.random((2, 40)), RNG.random((2, 40)), np.array([[0.3, 0.6], [0.5, np.inf]])
    for j, half in np.ndindex(2, 2):
        rows = slice(20 * half, 20 * half + 20)
        classes = np.searchsorted(edges[j], x[j, rows])
        truth = [np.bincount(classes, each[rows], 3) for each in (weights, weights * chances)]
        assert class_sums(x, edges, weights, chances)[:, half, j] == pytest.approx(np.array(truth))


def test_moments_match_closed_forms():
    (weights, means, scales), scale = MIXTURE, Scale(0.0, 1.0, None)
    first, second = ((weights * np.exp(k * means + (k * scales) ** 2 / 2)).sum(axis=0) for k in (1, 2))
    assert np.array(moments(MIXTURE, Exponential(0, 1), scale)) == pytest.approx(
        np.array([first, second - first**2]), rel=1e-3
    )
    chance, warp = (weights * ndtr((means - 0.3) / scales)).sum(axis=0), LevelWarp(np.array([0.0, 1]), np.array([0.3]))
    assert np.array(moments(MIXTURE, warp, scale)) == pytest.approx(np.array([chance, chance * (1 - chance)]), abs=1e-4)


@pytest.mark.parametrize(("counts", "sides"), [([200, 70, 24, 6], [1]), ([40, 30, 30, 200], [-1]), ([290, 10], [])])
def test_only_a_pile_of_runs_makes_an_end_a_bound(counts, sides):
    y = np.repeat(np.arange(float(len(counts))), counts)
    assert [end.side for end in End.both(y, discrete=True)] == sides


def test_heavy_residuals_give_heavy_tails():
    rng, law = np.random.default_rng(1), Known(lambda a: 0, 1.0, 1, LinearWarp(0, 1))
    noise = rng.standard_normal(2000)
    runs = {"a": rng.random(2000), "y": np.where(noise > 1, 1 + np.expm1(0.3 * (noise - 1)) / 0.3, noise)}
    sample = select(table_from(runs, ["y"]), Selection())[0]
    shapes = [Tails.drawn(law, sample, rng).noise for _ in range(20)]
    assert np.mean(shapes, axis=0) == pytest.approx([0, 0.3], abs=0.1)


@pytest.mark.parametrize(
    "condition", ["y > 1", "y<=0.5 or y>1.5", "not 0.2 < Y < 1", "log(y) > -1", "(y - 1)^2 > 0.09"]
)
def test_an_event_holds_where_its_condition_does(condition):
    from engine.runs.formulas import meeting

    assert np.array_equal(event_of(condition, TABLE, SAMPLES).holds(RUNS["y"]), meeting(condition, TABLE))


@pytest.mark.parametrize(
    ("condition", "held"), [("n > 1", [2]), ("n >= 1", [1, 2]), ("n == 1", [1]), ("n != 1", [0, 2])]
)
def test_a_count_keeps_strict_and_loose_comparisons_apart(condition, held):
    assert np.flatnonzero(event_of(condition, TABLE, SAMPLES).holds(np.arange(3))).tolist() == held


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("life < 3", "no column named 'life'"),
        ("y >", "Cannot work out"),
        ("y = 3", "Cannot work out"),
        ("y + 1", "not a condition"),
        ("y > a", "must be on one output"),
        ("a > 0.5", "not analysed as an output"),
        ("2 > 1", "names no output"),
        ("y > 2 and y < 1", "never holds"),
        ("y == 1", "exact value"),
        ("sin(y) > 0", "changes more than"),
    ],
)
def test_bad_conditions_name_their_fault(condition, message):
    with pytest.raises(InputError, match=message):
        event_of(condition, TABLE, SAMPLES)


@pytest.mark.parametrize(
    ("laws", "message"),
    [
        ({}, "changes nothing"),
        ({"z": Uniform(low=0, high=1)}, "'z' is not an input"),
        ({"rate": Normal(mean=0.1, sd=0.1)}, "at or below zero"),
        ({"on": Uniform(low=0, high=1)}, "is a switch"),
        ({"on": Discrete(values=[0, 2])}, "is a switch"),
        ({"steel": Categorical(names=["q"])}, "No usable run has 'q'"),
        ({"steel": Uniform(low=0, high=1)}, "holds category names"),
        ({"a": Normal(mean=500, sd=100)}, "Check the unit"),
    ],
)
def test_scenarios_outside_an_inputs_meaning_are_refused(laws, message):
    with pytest.raises(InputError, match=message):
        replaced(input_distribution(SAMPLES[0], Declared()), SAMPLES[0], Declared(marginals=laws))


def test_a_scenario_keeps_the_dependence_and_the_doubt_that_it_does_not_name():
    a, b, c = np.random.default_rng(2).standard_normal((3, 300))
    sample = select(table_from({"a": a, "b": a + b, "c": c, "y": a + c}, ["y"]), Selection(inputs=list("abc")))[0]
    present = input_distribution(sample, Declared())
    supposed = replaced(present, sample, Declared(marginals={"a": Normal(mean=0, sd=0.5), "b": Uniform(low=1, high=2)}))
    before, after = (each.vary(np.random.default_rng(0)) for each in (present, supposed))
    assert after.marginals[2] == before.marginals[2] != present.marginals[2]
    assert after.couplings[0].correlation == pytest.approx(before.couplings[0].correlation)
    with pytest.raises(InputError, match="contradict"):
        pairs = [Correlation(first=name, second="c", value=value) for name, value in (("a", 0.65), ("b", -0.65))]
        replaced(present, sample, Declared(correlations=pairs))
